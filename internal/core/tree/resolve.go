package tree

import (
	"slices"
	"sort"
)

// candidate is a version of a path, with the sides that hold it and the writes that they saw.
type candidate struct {
	sideGroup
	entry Entry
	state state
}

// decide gives a path its merged entry or its conflict, as if no other path existed.
func (m *merger) decide(d *differingPath) {
	if d.git.kind == gitObject {
		d.outcome = d.latest(func(e Entry) bool { return e.Kind != Absent })
		return
	}
	d.candidates = m.prefer(m.candidates(d, true))
	harmless := d.git.kind == gitIncidental || !slices.ContainsFunc(d.candidates, func(c candidate) bool {
		return c.entry.Kind == File || c.entry.Kind == Symlink
	})
	if rival := firstDiffering(d.candidates); rival != nil && !harmless {
		d.conflict = m.writers(d, d.candidates[0], *rival)
		return
	}
	// The content is decided. Among the sides that have it, the writes that changed only the time decide that.
	winner := latest(d.candidates)
	if touched := filter(m.candidates(d, false), func(c candidate) bool { return c.state == winner.state }); len(touched) > 0 {
		winner = latest(touched)
	}
	d.outcome = winner.entry
}

// candidates returns the versions of the sides that no other side has seen and replaced.
func (m *merger) candidates(d *differingPath, onlySubstantial bool) []candidate {
	var writes []int
	for _, t := range d.touches {
		if t.substantial || !onlySubstantial {
			writes = append(writes, t.write)
		}
	}
	var candidates []candidate
	for _, leader := range m.history.leaders(writes) {
		for sides := leader.sides; len(sides) > 0; {
			next := sort.Search(len(d.sideRanges), func(i int) bool { return d.sideRanges[i].firstSide > sides[0] })
			n := len(sides)
			if next < len(d.sideRanges) {
				n, _ = slices.BinarySearch(sides, d.sideRanges[next].firstSide)
			}
			held := d.sideRanges[next-1]
			candidates = append(candidates, candidate{sideGroup: sideGroup{writes: leader.writes, sides: sides[:n]}, entry: held.entry, state: held.state})
			sides = sides[n:]
		}
	}
	return candidates
}

// prefer narrows the candidates by each preferred name in turn, until they agree.
func (m *merger) prefer(candidates []candidate) []candidate {
	for _, name := range m.Prefer {
		if firstDiffering(candidates) == nil {
			break
		}
		named := filter(candidates, func(c candidate) bool {
			return slices.ContainsFunc(c.sides, func(side int) bool { return m.Sides[side].Name == name }) ||
				slices.ContainsFunc(c.writes, func(write int) bool { return m.Writes[write].Name == name })
		})
		if len(named) > 0 {
			candidates = named
		}
	}
	return candidates
}

// firstDiffering returns a candidate that differs from the first, or nil.
func firstDiffering(candidates []candidate) *candidate {
	if i := slices.IndexFunc(candidates, func(c candidate) bool { return c.state != candidates[0].state }); i >= 0 {
		return &candidates[i]
	}
	return nil
}

func (m *merger) writers(d *differingPath, a, b candidate) *[2]string {
	if a.sides[0] > b.sides[0] {
		a, b = b, a
	}
	return &[2]string{m.writer(d, a, b), m.writer(d, b, a)}
}

// writer names the write behind a candidate that the conflicting one has not seen, or failing that the side.
func (m *merger) writer(d *differingPath, c, rival candidate) string {
	unseen := filter(c.writes, func(write int) bool { return !rival.saw(write) })
	if len(unseen) == 0 {
		return m.Sides[c.sides[0]].Name
	}
	for _, t := range slices.Backward(d.touches) {
		if t.result == c.state && slices.Contains(unseen, t.write) {
			return m.Writes[t.write].Name
		}
	}
	return m.Writes[unseen[len(unseen)-1]].Name
}

// newer compares times, and counts any entry as newer than an absent one.
func newer(a, b Entry) bool {
	return a.Kind != Absent && (b.Kind == Absent || a.ModTime.After(b.ModTime))
}

func latest(candidates []candidate) candidate {
	best := candidates[0]
	for _, c := range candidates[1:] {
		if newer(c.entry, best.entry) {
			best = c
		}
	}
	return best
}

// latest returns the newest eligible entry of any side.
func (d *differingPath) latest(eligible func(Entry) bool) (best Entry) {
	for _, s := range d.sideRanges {
		if eligible(s.entry) && newer(s.entry, best) {
			best = s.entry
		}
	}
	return best
}

// reconcileFolders makes the outcomes a valid tree. Where a path is no folder, what lies below it
// either turns it back into a folder or is dropped.
func (m *merger) reconcileFolders(differingPaths []*differingPath) []*differingPath {
	var kept []*differingPath
	for len(differingPaths) > 0 {
		d, rest := differingPaths[0], differingPaths[1:]
		below := sort.Search(len(rest), func(i int) bool { return !Within(rest[i].path, d.path) })
		if d.conflict == nil && d.outcome.Kind != Folder {
			m.resolveFolderClash(d, rest[:below])
		}
		if kept, differingPaths = append(kept, d), rest; d.outcome.Kind != Folder {
			differingPaths = rest[below:]
		}
	}
	return kept
}

// resolveFolderClash sets the outcome of d, which is no folder, against those below it that need one.
func (m *merger) resolveFolderClash(d *differingPath, below []*differingPath) {
	var needs []candidate
	needed, yields := false, d.outcome.Kind == Absent
	for _, inner := range below {
		// A repository that goes as a whole takes its by-products along, and cannot come back in part.
		goesWhole := inner.git.kind != notGit && Within(inner.git.dir, d.path)
		if inner.conflict == nil && (inner.outcome.Kind == Absent || goesWhole && (inner.git.byProduct() || inner.outcome.Kind == Folder)) {
			continue
		}
		needed, yields = true, yields && inner.git.dir != d.path
		for _, c := range inner.candidates {
			if c.entry.Kind != Absent {
				needs = append(needs, candidate{sideGroup: c.sideGroup, state: state{kind: Folder}})
			}
		}
	}
	if !needed {
		return
	}
	if !yields {
		candidates := m.prefer(slices.Concat(d.candidates, needs))
		if rival := firstDiffering(candidates); rival != nil {
			d.conflict, d.outcome = m.writers(d, candidates[0], *rival), Entry{}
			return
		}
		if len(candidates) == 0 || candidates[0].state.kind != Folder {
			return
		}
	}
	d.outcome = d.latest(func(e Entry) bool { return e.Kind == Folder })
}

func filter[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}
