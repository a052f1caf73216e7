// Package journal keeps a run's commits as a chain of RunCheckpoints.
package journal

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// Format is the version of the format that this release writes, and the newest that it reads.
const Format = 4

// Journal is the writable end of one run's chain.
type Journal struct {
	Run types.NamespacedName
	// ID names the journal's place in the store. It is random, and is recorded only in its checkpoints.
	ID string
	// Head is the latest checkpoint. It is zero while there is none.
	Head v1alpha1.Head
	// Tail is the highest sequence number that has been used. It is beyond the head of a damaged chain.
	Tail int64
}

func newJournal(run types.NamespacedName) *Journal {
	return &Journal{Run: run, ID: strings.ToLower(rand.Text())}
}

// Name returns the name of a run's checkpoint.
func Name(run string, sequence int64) string { return fmt.Sprintf("%s-%06d", run, sequence) }

// Append writes the next checkpoint, and returns its resource version. Creating its name is the lock: of two
// writers, one gets an AlreadyExists error. After any error the commit may or may not have landed, so the
// journal must be loaded again. Appending to a damaged chain sets all after its head aside.
// Compaction frees names, so whoever acts on a commit must use Stored.Commit, which allows for that.
func (j *Journal) Append(ctx context.Context, api client.Writer, blobs content.Store, commit record.Commit, summary string) (string, error) {
	spec := v1alpha1.RunCheckpointSpec{
		Format: Format, Run: j.Run.Name, Journal: j.ID, Sequence: j.Tail + 1, Previous: j.Head.Digest, Skips: j.Tail - j.Head.Sequence,
		Summary: summary,
	}
	if err := writeCommit(ctx, blobs, commit, &spec); err != nil {
		return "", err
	}
	spec.Digest = digest(&spec)
	checkpoint := &v1alpha1.RunCheckpoint{Spec: spec, ObjectMeta: metav1.ObjectMeta{
		Namespace: j.Run.Namespace, Name: Name(j.Run.Name, spec.Sequence), Labels: map[string]string{v1alpha1.RunLabel: j.Run.Name},
	}}
	if spec.Previous == "" {
		checkpoint.Labels[v1alpha1.FirstLabel] = "true"
	}
	if err := api.Create(ctx, checkpoint); err != nil {
		return "", fmt.Errorf("writing checkpoint %s: %w", checkpoint.Name, err)
	}
	j.Head, j.Tail = v1alpha1.Head{Sequence: spec.Sequence, Digest: spec.Digest}, spec.Sequence
	return checkpoint.ResourceVersion, nil
}

// digest covers every other field. It leaves the namespace out, so that a run can be moved.
func digest(spec *v1alpha1.RunCheckpointSpec) string {
	body := []byte(content.Sum([]byte(spec.Events)))
	for _, blob := range Spills(spec) {
		body = fmt.Appendf(body, " %s %d", blob.Digest, blob.Size)
	}
	if spec.Skips != 0 {
		body = fmt.Appendf(body, " skips %d", spec.Skips)
	}
	if archive := spec.Archive; archive != nil {
		body = fmt.Appendf(body, " archive %d", archive.Through)
		for _, part := range archive.Parts {
			body = fmt.Appendf(body, " %s %d %d", part.Digest, part.Size, part.Through)
		}
	}
	return string(content.Sum(fmt.Appendf(nil, "%d\n%s\n%s\n%d\n%s\n%s\n%s",
		spec.Format, spec.Run, spec.Journal, spec.Sequence, spec.Previous, body, spec.Summary)))
}

// Get returns the object that has the name of one of a run's checkpoints, or nil. It does not look into the archive.
func Get(ctx context.Context, api client.Reader, run types.NamespacedName, sequence int64) (*v1alpha1.RunCheckpoint, error) {
	checkpoint := &v1alpha1.RunCheckpoint{}
	if err := api.Get(ctx, types.NamespacedName{Namespace: run.Namespace, Name: Name(run.Name, sequence)}, checkpoint); err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	return checkpoint, nil
}

// First returns the earliest checkpoint that a run has, or nil. Compaction replaces that object and never deletes it.
func First(ctx context.Context, api client.Reader, run types.NamespacedName) (*v1alpha1.RunCheckpoint, error) {
	if first, err := Get(ctx, api, run, 1); first != nil || err != nil {
		return first, err
	}
	var page v1alpha1.RunCheckpointList
	err := api.List(ctx, &page, client.InNamespace(run.Namespace), client.MatchingLabels{v1alpha1.RunLabel: run.Name}, client.Limit(1))
	if err != nil || len(page.Items) == 0 {
		return nil, err
	}
	return &page.Items[0], nil
}

// List returns when each journal in a namespace began, or in all if it is empty. It holds one page of objects at a time.
func List(ctx context.Context, api client.Reader, namespace string) (map[types.NamespacedName]metav1.Time, error) {
	const pageSize = 1000
	journals := map[types.NamespacedName]metav1.Time{}
	for next := ""; ; {
		firsts := &metav1.PartialObjectMetadataList{}
		firsts.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind("RunCheckpointList"))
		err := api.List(ctx, firsts, client.InNamespace(namespace), client.HasLabels{v1alpha1.FirstLabel}, client.Limit(pageSize), client.Continue(next))
		if err != nil {
			return nil, err
		}
		for _, first := range firsts.Items {
			journals[types.NamespacedName{Namespace: first.Namespace, Name: first.Labels[v1alpha1.RunLabel]}] = first.CreationTimestamp
		}
		if next = firsts.Continue; next == "" {
			return journals, nil
		}
	}
}

// Delete removes all checkpoints of a run.
func Delete(ctx context.Context, api client.Writer, run types.NamespacedName) error {
	return api.DeleteAllOf(ctx, &v1alpha1.RunCheckpoint{}, client.InNamespace(run.Namespace), client.MatchingLabels{v1alpha1.RunLabel: run.Name})
}
