// Package lookup finds out what the engine wants to know: stored values, merged and compared
// trees, and ConfigMaps. The reconciler and the plugin's preview both answer through it.
package lookup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/internal/core/audit"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/engine/facts"
	"github.com/reprise-dev/reprise/internal/core/evidence"
	"github.com/reprise-dev/reprise/internal/core/tree"
	"github.com/reprise-dev/reprise/internal/storage/journal"
)

const parallelReads = 8

// Sources says where a run's facts are found.
type Sources struct {
	// API must not be a cache.
	API       client.Reader
	Namespace string
	Blobs     audit.Store
	// Entries is needed only to decide, and not to preview.
	Entries Entries
	// FullAudit lets an audit of every blob go on where an earlier Answer ran out of time. It may be nil.
	FullAudit *audit.Full
}

// Answer adds the answers to all wants but marks, the chain and an inheritance, which are for the
// reconciler. Missing or damaged data is an answer; an error is a failure that may pass.
func (s Sources) Answer(ctx context.Context, wants *facts.Wants, answers *facts.Answers) error {
	var mu sync.Mutex
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelReads)
	for ref := range wants.Blobs {
		group.Go(func() error {
			data, err := content.Read(ctx, s.Blobs, ref)
			return keep(&mu, answers.Blobs, ref, data, err)
		})
	}
	for name, join := range wants.Merges {
		group.Go(func() error {
			merged, err := tree.Merge(ctx, s.Blobs, join)
			return keep(&mu, answers.Merges, name, merged, err)
		})
	}
	for comparison := range wants.Comparisons {
		group.Go(func() error {
			var difference facts.Difference
			err := evidence.Changes(ctx, s.Blobs, comparison.From, comparison.To, comparison.Patterns(), func(path string) error {
				difference.Add(path)
				return nil
			})
			return keep(&mu, answers.Comparisons, comparison, difference, err)
		})
	}
	forest := tree.NewForest(s.Blobs)
	for works := range wants.Divergences {
		group.Go(func() error {
			var difference facts.Difference
			err := tree.Divergence(ctx, tree.Work{Forest: forest, From: works.FromA, To: works.ToA}, tree.Work{Forest: forest, From: works.FromB, To: works.ToB}, difference.Add)
			return keep(&mu, answers.Divergences, works, difference, err)
		})
	}
	group.Go(func() error { return s.audit(ctx, slices.Collect(maps.Keys(wants.Audits)), answers) })
	s.answerMemos(ctx, group, &mu, wants, answers)
	for name := range wants.ConfigMaps {
		group.Go(func() error {
			digests, version, err := s.configMap(ctx, name)
			if err == nil {
				mu.Lock()
				defer mu.Unlock()
				answers.ConfigMaps[name], answers.ConfigVersions[name] = digests, version
			}
			return err
		})
	}
	for name := range wants.Templates {
		group.Go(func() error {
			template, err := s.Template(ctx, name)
			if err == nil {
				mu.Lock()
				defer mu.Unlock()
				answers.Templates[name] = template
			}
			return err
		})
	}
	return group.Wait()
}

// Answerer returns Answer in the form that facts.Resolve takes.
func (s Sources) Answerer(ctx context.Context) facts.Answerer {
	return func(wants *facts.Wants, answers *facts.Answers) error { return s.Answer(ctx, wants, answers) }
}

func (s Sources) audit(ctx context.Context, audits []facts.Audit, answers *facts.Answers) error {
	byDepth := map[facts.Depth][]audit.Subject{}
	for _, wanted := range audits {
		byDepth[wanted.Depth] = append(byDepth[wanted.Depth], wanted.Subject)
	}
	for depth, subjects := range byDepth {
		damage, err := s.check(ctx, subjects, depth)
		if err != nil {
			return err
		}
		for i, subject := range subjects {
			answers.Audits[facts.Audit{Subject: subject, Depth: depth}] = facts.Stored[struct{}]{Damage: damage[i]}
		}
	}
	return nil
}

func (s Sources) check(ctx context.Context, subjects []audit.Subject, depth facts.Depth) ([]error, error) {
	if depth.Full {
		return cmp.Or(s.FullAudit, &audit.Full{}).Check(ctx, s.Blobs, subjects)
	}
	return audit.Check(ctx, s.Blobs, subjects, func(blob content.Digest) bool { return blob == depth.Suspect })
}

func keep[K comparable, V any](mu *sync.Mutex, answers map[K]facts.Stored[V], key K, value V, err error) error {
	if err != nil && !content.IsDamage(err) {
		return err
	}
	mu.Lock()
	defer mu.Unlock()
	answers[key] = facts.Stored[V]{Value: value, Damage: err}
	return nil
}

func (s Sources) configMap(ctx context.Context, name string) (_ map[string]content.Digest, version string, _ error) {
	var config corev1.ConfigMap
	if err := s.API.Get(ctx, types.NamespacedName{Namespace: s.Namespace, Name: name}, &config); client.IgnoreNotFound(err) != nil {
		return nil, "", fmt.Errorf("reading ConfigMap %s: %w", name, err)
	}
	digests := map[string]content.Digest{}
	for key, value := range config.Data {
		digests[key] = content.Sum([]byte(value))
	}
	for key, value := range config.BinaryData {
		digests[key] = content.Sum(value)
	}
	return digests, config.ResourceVersion, nil
}

// Break returns the damage that loading a journal has met as a fact. Any other error stays one.
func Break(chain *journal.Journal, err error) (*facts.Break, error) {
	if damage, ok := errors.AsType[*journal.DamageError](err); ok {
		return &facts.Break{Cause: damage.Error(), Through: chain.Tail, Newer: damage.Newer}, nil
	}
	return nil, err
}
