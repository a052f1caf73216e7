package view

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/audit"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/core/tree"
	"github.com/reprise-dev/reprise/internal/storage/journal"
)

// parallelReads bounds the requests that one view has under way.
const parallelReads = 8

// VerifyReport is all that a run has stored, with where each thing came from and whether it is whole.
type VerifyReport struct {
	Run string `json:"run"`
	// Checkpoints is the number of the last one that is intact.
	Checkpoints int64 `json:"checkpoints"`
	// SetAside tells of damage to the chain that resumes have gone past.
	SetAside  []string    `json:"setAside,omitempty"`
	Producers []*Producer `json:"producers"`
	// Damage holds a sentence for each thing that is missing or altered.
	Damage []string `json:"damage,omitempty"`
}

// Producer is an attempt, or a result that no attempt gave.
type Producer struct {
	// Name is the task's, as in "test[linux]".
	Name string `json:"name"`
	// Attempt is as in a Selector.
	Attempt int `json:"attempt,omitempty"`
	// Outcome is how an attempt ended, or the origin of any other result.
	Outcome  string `json:"outcome"`
	ExitCode *int   `json:"exitCode,omitempty"`
	// Foreign says that this run did not produce it. Source is then the import's, or the run that did.
	Foreign bool   `json:"foreign,omitempty"`
	Source  string `json:"source,omitempty"`
	// Image is as the kubelet identified it.
	Image     string    `json:"image,omitempty"`
	Node      string    `json:"node,omitempty"`
	Pod       string    `json:"pod,omitempty"`
	StartedAt time.Time `json:"startedAt,omitzero"`
	EndedAt   time.Time `json:"endedAt,omitzero"`
	Revision  int32     `json:"revision,omitempty"`
	// Spend holds what an attempt has reported, by meter.
	Spend map[string]float64 `json:"spend,omitempty"`
	// Continued says that an attempt started on the files that an earlier one had saved.
	Continued bool `json:"continued,omitempty"`
	// Phases splits an attempt's time, and NewPod says why it did not get a pod that the run had used.
	Phases []Phase `json:"phases,omitempty"`
	NewPod string  `json:"newPod,omitempty"`
	// Resume is the latest before an attempt, or the one that gave a result.
	Resume    *record.Cause `json:"resume,omitempty"`
	Artifacts []*Artifact   `json:"artifacts,omitempty"`
	// Records holds what an attempt put on record with reprise record.
	Records map[string]string `json:"records,omitempty"`
	// Intervention names who has changed the files of the attempt's result in a debug shell, and who has joined its pod.
	record.Intervention
	// Shell says whose debug shell it is, and in what, if it is one.
	Shell string `json:"shell,omitempty"`
	// Caches tells, in a line for each, what the attempt found in its caches and what it saved.
	Caches []string `json:"caches,omitempty"`

	position int64
}

// Artifact is an output, a log or a snapshot.
type Artifact struct {
	Kind record.ArtifactKind `json:"kind"`
	Name string              `json:"name,omitempty"`
	// Size is that of a snapshot's files together. A secret has neither Size nor Digest.
	Size   int64          `json:"size"`
	Digest content.Digest `json:"digest,omitempty"`
	Secret bool           `json:"secret,omitempty"`
	Damage string         `json:"damage,omitempty"`

	stored record.Artifact
}

// Verify reads a run's checkpoints and every blob that they name, and checks each by its digest.
func (s Source) Verify(ctx context.Context, key types.NamespacedName) (*VerifyReport, error) {
	j, err := s.journalWithImages(ctx, key)
	if err != nil && !journal.IsDamage(err) {
		return nil, err
	}
	report := &VerifyReport{Run: key.Name, Checkpoints: j.chain.Head.Sequence, Producers: producers(j.State)}
	if err != nil {
		report.Damage = append(report.Damage, err.Error())
	} else if report.Checkpoints == 0 {
		report.Damage = append(report.Damage, "the run has no checkpoints")
	}
	for _, salvage := range j.State.Salvages {
		report.SetAside = append(report.SetAside, fmt.Sprintf("checkpoints up to %d, because %s", salvage.Through, salvage.Cause))
	}
	return report, report.check(ctx, j)
}

// journalWithImages is Journal, but waits for the images of attempts that have only just ended.
func (s Source) journalWithImages(ctx context.Context, key types.NamespacedName) (*Journal, error) {
	j, err := s.Journal(ctx, key)
	if err != nil {
		return j, err
	}
	return j, wait.PollUntilContextCancel(ctx, followInterval/5, true, func(ctx context.Context) (bool, error) {
		if !j.State.AwaitsImages(time.Now()) || j.State.Foreground > 0 {
			return true, nil
		}
		return false, j.catchUp(ctx)
	})
}

func (l *VerifyReport) check(ctx context.Context, j *Journal) error {
	var artifacts []*Artifact
	var subjects []audit.Subject
	for _, producer := range l.Producers {
		for _, artifact := range producer.Artifacts {
			artifacts, subjects = append(artifacts, artifact), append(subjects, artifact.stored.Subject())
		}
	}
	var blobs content.Inventory = j.Store
	if slices.ContainsFunc(subjects, func(subject audit.Subject) bool { return subject.Tree }) {
		blobs = j.Store.Files() // the right to files is needed anyway, and that way is quicker
	}
	damage, err := audit.Check(ctx, blobs, subjects, func(content.Digest) bool { return true })
	if err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelReads)
	inUse := map[audit.Subject]bool{}
	for _, step := range j.State.Steps {
		for _, subject := range record.Subjects(step.Artifacts()) {
			inUse[subject] = true
		}
	}
	describe := func(artifact *Artifact) string {
		if inUse[artifact.stored.Subject()] {
			return artifact.stored.String()
		}
		return artifact.stored.String() + " (no current result rests on it)"
	}
	sizes := &tree.SizeCounter{Forest: tree.NewForest(j.Store)}
	for i, artifact := range artifacts {
		if damage[i] != nil {
			artifact.Size, artifact.Damage = 0, damage[i].Error()
			l.Damage = append(l.Damage, describe(artifact)+": "+artifact.Damage)
		} else if subjects[i].Tree {
			group.Go(func() (err error) {
				artifact.Size, err = sizes.Size(ctx, subjects[i].Ref)
				return err
			})
		}
	}
	l.Damage = slices.Compact(l.Damage)
	return group.Wait()
}

func producers(state *record.State) []*Producer {
	all, starts, listed := []*Producer{}, map[record.TaskID]int{}, map[content.Ref]bool{}
	stored := map[*Producer][]record.Artifact{}
	for _, id := range slices.Sorted(maps.Keys(state.Attempts)) {
		attempt := state.Attempts[id]
		starts[attempt.Task]++
		producer := attemptProducer(attempt, starts[attempt.Task])
		if task := state.Task(attempt.Task); task.Producer() == attempt {
			producer.Intervention, producer.Records = task.Result.Intervention, task.Result.Records
		} else if shell := state.ShellOf(attempt.Task); shell != nil {
			producer.Attempt, producer.ExitCode, producer.Shell = 0, nil, "of "+shell.Who()+" in "+shell.Request.Path
		}
		all, stored[producer] = append(all, producer), attempt.Artifacts()
	}
	for _, result := range state.Resolutions {
		producer := &Producer{
			Name: result.Task.String(), Outcome: string(result.Origin), Source: result.Source, Resume: result.Resume, position: result.ID, Intervention: result.Intervention,
			Foreign: result.Origin == v1alpha1.OriginImported || result.Origin == v1alpha1.OriginReplayed,
		}
		if result.Memo != nil {
			producer.Foreign, producer.Image, producer.Records = true, result.Memo.Image, result.Records
		}
		if result.Origin == v1alpha1.OriginRan {
			producer.Outcome = "Gathered"
			if result.Steps > 0 && result.Items == nil {
				producer.Outcome = "Merged" // of a group's steps
			}
		}
		all, stored[producer] = append(all, producer), result.Artifacts()
	}
	slices.SortStableFunc(all, func(a, b *Producer) int { return cmp.Compare(a.position, b.position) })
	if fork := state.Fork; fork != nil {
		producer := &Producer{Name: "parent", Outcome: "Copied", Foreign: true, Source: fork.Parent}
		all, stored[producer] = append(all, producer), fork.Artifacts()
	}
	for _, producer := range all {
		for _, artifact := range stored[producer] {
			// An input or a copy is listed only if nothing has listed its content.
			if ref := artifact.Value.Ref(); !listed[ref] || (artifact.Kind != record.KindInput && producer.position != 0) {
				listed[ref], producer.Artifacts = true, append(producer.Artifacts, artifactOf(artifact))
			}
		}
	}
	return all
}

func attemptProducer(attempt *record.Attempt, number int) *Producer {
	producer := &Producer{
		Name: attempt.Task.String(), Attempt: number, Outcome: outcomeOf(attempt), Foreign: attempt.Ancestor != "", Source: attempt.Ancestor,
		Image: attempt.Image, Node: attempt.Runner.Node, Pod: attempt.Runner.Pod, StartedAt: attempt.StartedAt, EndedAt: attempt.EndedAt,
		Phases: phasesOf(attempt), NewPod: whyNewPod(attempt),
		Revision: attempt.Revision, Resume: attempt.Resume, Caches: describeCaches(attempt), position: int64(attempt.ID),
		Records: attempt.Records, Intervention: record.Intervention{JoinedBy: attempt.JoinedBy},
		Spend: attempt.Usage, Continued: attempt.Files != attempt.Input,
	}
	// An attempt that never began, or whose pod was lost, has no exit status.
	if end := attempt.End; end != nil && (end.Reason == "" || end.Duration > 0) {
		producer.ExitCode = &end.ExitCode
	}
	return producer
}

func artifactOf(stored record.Artifact) *Artifact {
	artifact := &Artifact{Kind: stored.Kind, Name: stored.Name, Secret: stored.Value.Secret, stored: stored}
	if ref := stored.Value.Ref(); !artifact.Secret {
		artifact.Size, artifact.Digest = ref.Size, ref.Digest
	}
	return artifact
}
