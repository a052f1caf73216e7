package tree

import (
	"slices"
	"sort"
)

// claim is a version of a path, with the sides that hold it and the writes that they saw.
type claim struct {
	camp
	entry Entry
	state state
}

// decide gives a dispute its outcome or its conflict, as if no other path existed.
func (m *merger) decide(d *dispute) {
	if d.git.kind == gitObject {
		d.outcome = d.latest(func(e Entry) bool { return e.Kind != Absent })
		return
	}
	d.claims = m.prefer(m.claims(d, true))
	harmless := d.git.kind == gitIncidental || !slices.ContainsFunc(d.claims, func(c claim) bool {
		return c.entry.Kind == File || c.entry.Kind == Symlink
	})
	if rival := rivalOf(d.claims); rival != nil && !harmless {
		d.conflict = m.writers(d, d.claims[0], *rival)
		return
	}
	// The substance is settled. Among the sides that have it, mere touches decide the time.
	winner := latest(d.claims)
	if touched := filter(m.claims(d, false), func(c claim) bool { return c.state == winner.state }); len(touched) > 0 {
		winner = latest(touched)
	}
	d.outcome = winner.entry
}

// claims returns the versions of the sides that have not been overtaken.
func (m *merger) claims(d *dispute, onlySubstantial bool) []claim {
	var writes []int
	for _, t := range d.touches {
		if t.substantial || !onlySubstantial {
			writes = append(writes, t.write)
		}
	}
	var claims []claim
	for _, leader := range m.history.leaders(writes) {
		for sides := leader.sides; len(sides) > 0; {
			next := sort.Search(len(d.stretches), func(i int) bool { return d.stretches[i].firstSide > sides[0] })
			n := len(sides)
			if next < len(d.stretches) {
				n, _ = slices.BinarySearch(sides, d.stretches[next].firstSide)
			}
			held := d.stretches[next-1]
			claims = append(claims, claim{camp: camp{writes: leader.writes, sides: sides[:n]}, entry: held.entry, state: held.state})
			sides = sides[n:]
		}
	}
	return claims
}

// prefer narrows claims by each preferred name in turn, until they agree.
func (m *merger) prefer(claims []claim) []claim {
	for _, name := range m.Prefer {
		if rivalOf(claims) == nil {
			break
		}
		named := filter(claims, func(c claim) bool {
			return slices.ContainsFunc(c.sides, func(side int) bool { return m.Sides[side].Name == name }) ||
				slices.ContainsFunc(c.writes, func(write int) bool { return m.Writes[write].Name == name })
		})
		if len(named) > 0 {
			claims = named
		}
	}
	return claims
}

// rivalOf returns a claim that differs from the first, or nil.
func rivalOf(claims []claim) *claim {
	if i := slices.IndexFunc(claims, func(c claim) bool { return c.state != claims[0].state }); i >= 0 {
		return &claims[i]
	}
	return nil
}

func (m *merger) writers(d *dispute, a, b claim) *[2]string {
	if a.sides[0] > b.sides[0] {
		a, b = b, a
	}
	return &[2]string{m.writer(d, a, b), m.writer(d, b, a)}
}

// writer names the write behind a claim that its rival has not seen, or failing that the side.
func (m *merger) writer(d *dispute, c, rival claim) string {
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

// newer holds any entry to be newer than none.
func newer(a, b Entry) bool {
	return a.Kind != Absent && (b.Kind == Absent || a.ModTime.After(b.ModTime))
}

func latest(claims []claim) claim {
	best := claims[0]
	for _, c := range claims[1:] {
		if newer(c.entry, best.entry) {
			best = c
		}
	}
	return best
}

// latest returns the newest eligible entry of any side.
func (d *dispute) latest(eligible func(Entry) bool) (best Entry) {
	for _, s := range d.stretches {
		if eligible(s.entry) && newer(s.entry, best) {
			best = s.entry
		}
	}
	return best
}

// reconcileFolders makes the outcomes a valid tree. Where a path is no folder, what lies below it
// either wins the folder back or is dropped from the disputes.
func (m *merger) reconcileFolders(disputes []*dispute) []*dispute {
	var kept []*dispute
	for len(disputes) > 0 {
		d, rest := disputes[0], disputes[1:]
		below := sort.Search(len(rest), func(i int) bool { return !Within(rest[i].path, d.path) })
		if d.conflict == nil && d.outcome.Kind != Folder {
			m.contest(d, rest[:below])
		}
		if kept, disputes = append(kept, d), rest; d.outcome.Kind != Folder {
			disputes = rest[below:]
		}
	}
	return kept
}

// contest sets the outcome of d, which is no folder, against those below it that need one.
func (m *merger) contest(d *dispute, below []*dispute) {
	var needs []claim
	needed, yields := false, d.outcome.Kind == Absent
	for _, inner := range below {
		// A repository that goes as a whole takes its by-products along, and cannot come back in part.
		goesWhole := inner.git.kind != notGit && Within(inner.git.dir, d.path)
		if inner.conflict == nil && (inner.outcome.Kind == Absent || goesWhole && (inner.git.byProduct() || inner.outcome.Kind == Folder)) {
			continue
		}
		needed, yields = true, yields && inner.git.dir != d.path
		for _, c := range inner.claims {
			if c.entry.Kind != Absent {
				needs = append(needs, claim{camp: c.camp, state: state{kind: Folder}})
			}
		}
	}
	if !needed {
		return
	}
	if !yields {
		claims := m.prefer(slices.Concat(d.claims, needs))
		if rival := rivalOf(claims); rival != nil {
			d.conflict, d.outcome = m.writers(d, claims[0], *rival), Entry{}
			return
		}
		if len(claims) == 0 || claims[0].state.kind != Folder {
			return
		}
	}
	d.outcome = d.latest(func(e Entry) bool { return e.Kind == Folder })
}

func filter[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}
