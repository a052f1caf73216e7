package tree

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"maps"
	"slices"
)

// history knows which sides have seen which writes.
type history struct {
	sides int
	// seenBy holds the sides that saw each write.
	seenBy [][]int
	// known holds earlier answers, since most paths have the same writes as many others.
	known map[string][]camp
}

// camp is the sides that saw the same writes to some path. Both lists are sorted.
type camp struct {
	writes, sides []int
}

func newHistory(join Join) (*history, error) {
	h := &history{sides: len(join.Sides), seenBy: make([][]int, len(join.Writes)), known: map[string][]camp{}}
	for i, side := range join.Sides {
		for _, write := range slices.Compact(slices.Sorted(slices.Values(side.Saw))) {
			if write < 0 || write >= len(join.Writes) {
				return nil, fmt.Errorf("side %q saw write %d, but there are %d", side.Name, write, len(join.Writes))
			}
			h.seenBy[write] = append(h.seenBy[write], i)
		}
	}
	return h, nil
}

// leaders returns the camps that no other is ahead of, given all writes to a path in order.
func (h *history) leaders(writes []int) []camp {
	key := keyOfWrites(writes)
	if leaders, ok := h.known[key]; ok {
		return leaders
	}
	camps := h.camps(writes)
	slices.SortStableFunc(camps, func(a, b camp) int { return cmp.Compare(len(b.writes), len(a.writes)) })
	var leaders []camp
	larger := 0
	for _, c := range camps {
		for larger < len(leaders) && len(leaders[larger].writes) > len(c.writes) {
			larger++
		}
		if !slices.ContainsFunc(leaders[:larger], func(leader camp) bool { return leader.sawAll(c.writes) }) {
			leaders = append(leaders, c)
		}
	}
	slices.SortFunc(leaders, func(a, b camp) int { return cmp.Compare(a.sides[0], b.sides[0]) })
	h.known[key] = leaders
	return leaders
}

// camps leaves out the sides that saw none of the writes, unless that is all of them.
func (h *history) camps(writes []int) []camp {
	saw := map[int][]int{}
	for _, write := range writes {
		for _, side := range h.seenBy[write] {
			saw[side] = append(saw[side], write)
		}
	}
	if len(saw) == 0 {
		for side := range h.sides {
			saw[side] = nil
		}
	}
	var camps []camp
	places := map[string]int{}
	for _, side := range slices.Sorted(maps.Keys(saw)) {
		key := keyOfWrites(saw[side])
		if _, ok := places[key]; !ok {
			places[key], camps = len(camps), append(camps, camp{writes: saw[side]})
		}
		c := &camps[places[key]]
		c.sides = append(c.sides, side)
	}
	return camps
}

func (c camp) saw(write int) bool {
	_, found := slices.BinarySearch(c.writes, write)
	return found
}

func (c camp) sawAll(writes []int) bool {
	return !slices.ContainsFunc(writes, func(write int) bool { return !c.saw(write) })
}

func keyOfWrites(writes []int) string {
	var key []byte
	for _, write := range writes {
		key = binary.AppendUvarint(key, uint64(write))
	}
	return string(key)
}
