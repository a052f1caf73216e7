package tree

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/reprise-dev/reprise/internal/core/content"
)

// maxConflicts is how many conflicts a Merged lists.
const maxConflicts = 20

// Merge joins branches. The same Join always gives the same Ref, and the work grows with what the
// sides changed, not with their size.
//
// A change of time or of hard links alone is no write. Folders never conflict with each other, and
// one that a side deleted stays for what another side added to it. See gitRole for repositories.
func Merge(ctx context.Context, store content.Store, join Join) (Merged, error) {
	if len(join.Sides) == 0 {
		return Merged{}, nil
	}
	m := &merger{forest: NewForest(store), store: store, Join: join, staged: map[Sum]Sum{}}
	var err error
	if m.history, err = newHistory(join); err != nil {
		return Merged{}, err
	}
	differingPaths, err := m.gather(ctx)
	if err != nil {
		return Merged{}, err
	}
	for _, d := range differingPaths {
		m.decide(d)
	}
	differingPaths = m.reconcileFolders(differingPaths)
	if conflicts := conflictsIn(differingPaths); conflicts.ConflictCount > 0 {
		return conflicts, nil
	}
	ref, err := m.forest.Edit(ctx, store, m.Sides[0].Tree, func(ctx context.Context, editor *Editor) error {
		for _, d := range differingPaths {
			outcome := d.outcome
			outcome.Path = d.path
			if err := editor.change(ctx, outcome); errors.Is(err, errNoFolder) {
				// The outcomes of valid sides are a valid tree.
				return content.Corrupt(m.holderOf(d).Digest, "%v", err)
			} else if err != nil {
				return err
			}
		}
		return nil
	})
	return Merged{Tree: ref}, err
}

// holderOf returns a tree that has the merged entry of a path.
func (m *merger) holderOf(d *differingPath) content.Ref {
	i := slices.IndexFunc(d.sideRanges, func(s sideRange) bool { return s.entry.Equal(d.outcome) })
	return m.Sides[d.sideRanges[max(i, 0)].firstSide].Tree
}

type merger struct {
	Join
	forest  *Forest
	store   content.Store
	history *history
	// staged holds, by the sum of a git index, the sum of what it stages.
	staged map[Sum]Sum
}

// differingPath is a path at which the sides are not all Equal.
type differingPath struct {
	path string
	git  gitRole
	// sideRanges holds the sides' entries, one for each row of sides that agree.
	sideRanges []sideRange
	touches    []pathWrite

	// candidates holds the versions that have not given way. If they differ, conflict says between whom.
	candidates []candidate
	conflict   *[2]string
	outcome    Entry
}

type sideRange struct {
	firstSide int
	entry     Entry
	state     state
}

// pathWrite is what one write did to a path.
type pathWrite struct {
	write       int
	result      state
	substantial bool
}

// gather returns the differing paths in order, with all that is needed to decide them.
func (m *merger) gather(ctx context.Context) ([]*differingPath, error) {
	byPath, differingPaths, err := m.compareSides(ctx)
	if err != nil {
		return nil, err
	}
	if unpacked, err := m.unpackRefs(ctx, differingPaths); err != nil {
		return nil, err
	} else if unpacked {
		if byPath, differingPaths, err = m.compareSides(ctx); err != nil {
			return nil, err
		}
	}
	if len(differingPaths) == 0 {
		return nil, nil
	}
	return differingPaths, m.diffAll(ctx, m.Writes, func(write int, change Change) error {
		d := byPath[change.Path]
		if d == nil {
			return nil
		}
		before, err := m.mergeState(ctx, d.git, change.Before)
		if err != nil {
			return err
		}
		after, err := m.mergeState(ctx, d.git, change.After)
		d.touches = append(d.touches, pathWrite{write: write, result: after, substantial: before != after})
		return err
	})
}

// compareSides diffs each side with the next, so that one side's large change is seen twice at most.
func (m *merger) compareSides(ctx context.Context) (map[string]*differingPath, []*differingPath, error) {
	steps := make([]Write, len(m.Sides)-1)
	for i := range steps {
		steps[i] = Write{From: m.Sides[i].Tree, To: m.Sides[i+1].Tree}
	}
	byPath := map[string]*differingPath{}
	err := m.diffAll(ctx, steps, func(step int, change Change) (err error) {
		d := byPath[change.Path]
		if d == nil {
			d = &differingPath{path: change.Path}
			byPath[d.path] = d
			holder := steps[step].To
			if change.After.Kind == Absent {
				holder = steps[step].From
			}
			if d.git, err = m.gitRoleOf(ctx, holder, d.path); err != nil {
				return err
			}
			if err := m.addSideRange(ctx, d, 0, change.Before); err != nil {
				return err
			}
		}
		return m.addSideRange(ctx, d, step+1, change.After)
	})
	return byPath, slices.SortedFunc(maps.Values(byPath), func(a, b *differingPath) int { return ComparePaths(a.path, b.path) }), err
}

func (m *merger) addSideRange(ctx context.Context, d *differingPath, firstSide int, entry Entry) error {
	state, err := m.mergeState(ctx, d.git, entry)
	d.sideRanges = append(d.sideRanges, sideRange{firstSide: firstSide, entry: entry, state: state})
	return err
}

func (m *merger) diffAll(ctx context.Context, writes []Write, visit func(write int, change Change) error) error {
	for i, write := range writes {
		if i%concurrentReads == 0 {
			var reads sync.WaitGroup
			for _, ahead := range writes[i:min(i+concurrentReads, len(writes))] {
				// This only hides the store's latency: an error comes up again in Diff.
				reads.Go(func() { _, _ = m.forest.root(ctx, ahead.To) })
			}
			reads.Wait()
		}
		if err := m.forest.Diff(ctx, write.From, write.To, func(change Change) error { return visit(i, change) }); err != nil {
			return fmt.Errorf("merging files: %w", err)
		}
	}
	return nil
}

func conflictsIn(differingPaths []*differingPath) (merged Merged) {
	for _, d := range differingPaths {
		if d.conflict == nil {
			continue
		}
		if merged.ConflictCount++; merged.ConflictCount <= maxConflicts {
			merged.Conflicts = append(merged.Conflicts, Conflict{Path: d.path, Writers: *d.conflict})
		}
	}
	return merged
}
