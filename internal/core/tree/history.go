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
	known map[string][]sideGroup
}

// sideGroup is the sides that saw the same writes to some path. Both lists are sorted.
type sideGroup struct {
	writes, sides []int
}

func newHistory(join Join) (*history, error) {
	h := &history{sides: len(join.Sides), seenBy: make([][]int, len(join.Writes)), known: map[string][]sideGroup{}}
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

// leaders returns the groups that no other is ahead of, given all writes to a path in order.
func (h *history) leaders(writes []int) []sideGroup {
	key := keyOfWrites(writes)
	if leaders, ok := h.known[key]; ok {
		return leaders
	}
	sideGroups := h.sideGroups(writes)
	slices.SortStableFunc(sideGroups, func(a, b sideGroup) int { return cmp.Compare(len(b.writes), len(a.writes)) })
	var leaders []sideGroup
	larger := 0
	for _, c := range sideGroups {
		for larger < len(leaders) && len(leaders[larger].writes) > len(c.writes) {
			larger++
		}
		if !slices.ContainsFunc(leaders[:larger], func(leader sideGroup) bool { return leader.sawAll(c.writes) }) {
			leaders = append(leaders, c)
		}
	}
	slices.SortFunc(leaders, func(a, b sideGroup) int { return cmp.Compare(a.sides[0], b.sides[0]) })
	h.known[key] = leaders
	return leaders
}

// sideGroups leaves out the sides that saw none of the writes, unless that is all of them.
func (h *history) sideGroups(writes []int) []sideGroup {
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
	var sideGroups []sideGroup
	places := map[string]int{}
	for _, side := range slices.Sorted(maps.Keys(saw)) {
		key := keyOfWrites(saw[side])
		if _, ok := places[key]; !ok {
			places[key], sideGroups = len(sideGroups), append(sideGroups, sideGroup{writes: saw[side]})
		}
		c := &sideGroups[places[key]]
		c.sides = append(c.sides, side)
	}
	return sideGroups
}

func (c sideGroup) saw(write int) bool {
	_, found := slices.BinarySearch(c.writes, write)
	return found
}

func (c sideGroup) sawAll(writes []int) bool {
	return !slices.ContainsFunc(writes, func(write int) bool { return !c.saw(write) })
}

func keyOfWrites(writes []int) string {
	var key []byte
	for _, write := range writes {
		key = binary.AppendUvarint(key, uint64(write))
	}
	return string(key)
}
