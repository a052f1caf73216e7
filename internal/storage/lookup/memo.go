package lookup

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/reprise-dev/reprise/internal/core/cache"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/engine/facts"
	"github.com/reprise-dev/reprise/internal/core/memo"
	"github.com/reprise-dev/reprise/internal/core/phrase"
	"github.com/reprise-dev/reprise/internal/core/sparse"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// maxEntryText is how many bytes of outputs stand in an entry itself, and not in blobs.
const maxEntryText = 2 << 10

// Entries is the index of a namespace as one run uses it. Its methods are those of cacheindex.Index.
type Entries interface {
	Find(ctx context.Context, query cache.Query) (cache.Match, error)
	Take(ctx context.Context, id content.Digest) error
	Save(ctx context.Context, entry cache.Entry) error
}

// answerMemos adds to a group the look-ups and saves of memoized results that are wanted.
func (s Sources) answerMemos(ctx context.Context, group *errgroup.Group, mu *sync.Mutex, wants *facts.Wants, answers *facts.Answers) {
	finder := &memoFinder{entries: s.Entries, trees: sparse.In(s.Blobs)}
	for name, query := range wants.Memos {
		group.Go(func() error {
			answer, err := finder.find(ctx, query)
			if content.IsDamage(err) {
				// If the damage is to the run's own files, the attempt finds it too, and pauses the run.
				answer, err = memo.Answer{Miss: phrase.Clip(err.Error(), phrase.MaxCause)}, nil
			}
			if err == nil {
				mu.Lock()
				defer mu.Unlock()
				answers.Memos[name] = answer
			}
			return err
		})
	}
	for attempt, entry := range wants.MemoSaves {
		group.Go(func() error {
			var failure string
			if err := s.saveMemo(ctx, entry); err != nil {
				failure = phrase.Clip(err.Error(), phrase.MaxCause)
			}
			mu.Lock()
			defer mu.Unlock()
			answers.MemoSaves[attempt] = failure
			return nil
		})
	}
}

// saveMemo keeps the text of an entry's outputs short, since the index holds every entry in memory.
func (s Sources) saveMemo(ctx context.Context, entry cache.Entry) (err error) {
	entry.Outputs = maps.Clone(entry.Outputs)
	room := maxEntryText
	for _, name := range slices.Sorted(maps.Keys(entry.Outputs)) {
		output := entry.Outputs[name]
		if len(output.Text) <= room {
			room -= len(output.Text)
			continue
		}
		if output.Blob, err = s.Blobs.Put(ctx, []byte(output.Text)); err != nil {
			return err
		}
		output.Text = ""
		entry.Outputs[name] = output
	}
	return s.Entries.Save(ctx, entry)
}

// memoFinder answers the look-ups of one decision.
type memoFinder struct {
	entries Entries
	trees   sparse.Trees
	// fingerprints holds a function for each set of files, since the items of a fan-out often have the same.
	fingerprints sync.Map
}

func (f *memoFinder) find(ctx context.Context, query memo.Query) (memo.Answer, error) {
	given, err := f.fingerprint(ctx, query)
	if err != nil {
		return memo.Answer{}, fmt.Errorf("its files cannot be read: %w", err)
	}
	parts := memo.Parts(query.Parts).WithFiles(given)
	query.Parts, query.Key = parts, parts.Key()
	match, err := f.entries.Find(ctx, query.Query)
	if miss := query.Miss(match); err != nil || miss != "" {
		return memo.Answer{Miss: miss}, err
	}
	found, files := match.Entry, query.Input
	if err = f.entries.Take(ctx, found.ID); err == nil {
		// The files get the time that running the step would have given them, since later steps may compare times.
		files, err = f.trees.Apply(ctx, query.Input, protocol.Patch{Before: found.Before, After: found.Files}, sparse.Options{Time: query.Now})
	}
	if err == nil {
		return memo.Answer{Entry: found, Files: files}, nil
	}
	err = fmt.Errorf("the entry from run %s cannot be used: %w", found.Source.Run, err)
	if _, clash := errors.AsType[*sparse.ClashError](err); clash {
		return memo.Answer{Miss: err.Error()}, nil
	}
	return memo.Answer{}, err
}

func (f *memoFinder) fingerprint(ctx context.Context, query memo.Query) (protocol.Fingerprints, error) {
	once, _ := f.fingerprints.LoadOrStore(fmt.Sprintf("%v %v %q", query.Input, query.Baseline, query.Patterns), sync.OnceValues(func() (protocol.Fingerprints, error) {
		return sparse.Fingerprints(ctx, f.trees.Forest, query.Input, query.Baseline, query.Patterns)
	}))
	return once.(func() (protocol.Fingerprints, error))()
}
