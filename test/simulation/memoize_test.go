package simulation

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/core/sparse"
	"github.com/reprise-dev/reprise/internal/core/tree/treetest"
	"github.com/reprise-dev/reprise/internal/protocol"
	"github.com/reprise-dev/reprise/test/outline"
)

// memos is what the world knows of memoized work, in the histories that have any.
type memos struct {
	memoizes bool
	// tagMoves counts how often every tag has been given to another image.
	tagMoves int
	// work holds what memoized commands have really done, by all that they could see.
	work map[string][]memoWork
}

type memoWork struct {
	run, token string
	wrote      map[string]string
}

// unseenFile is the one that a step with files is not given, and may still write.
const unseenFile = "common"

func (w *world) addMemoize(step *v1alpha1.Step) {
	if !w.memoizes {
		return
	}
	if w.chance(0.5) {
		step.Files = []string{"*", "!" + unseenFile}
	}
	if !step.Effect && step.KeepHome == nil && w.chance(0.7) {
		step.Memoize = &v1alpha1.Memoize{MaxAge: pick[v1alpha1.Duration](w, "", "", "", "20s")}
	}
}

func (w *world) disturbMemos() {
	if w.memoizes && w.mishap(0.02) {
		w.count("tag moved", "")
		w.tagMoves++
	}
}

// runAgain starts a run that has the first one's steps and nothing else of it.
func (w *world) runAgain() *run {
	w.count("second run of one workflow", "")
	first := w.runs[0]
	w.createRun("again", v1alpha1.WorkflowRunSpec{Workflow: *first.valid[len(first.valid)-1].DeepCopy()})
	return w.runs[1]
}

// imageID returns the image that the pod's node finds under its name now.
func (p *pod) imageID() string {
	if image := p.object.Spec.Containers[0].Image; strings.Contains(image, "@") {
		return image
	}
	return fmt.Sprintf("%s@sha256:%[1]s-%d", p.image(), p.tagMoves)
}

// sight puts in one text all that a memoized command can see.
func sight(task record.TaskID, step *outline.Task, image string, config content.Digest, files map[string]string) string {
	if files = maps.Clone(files); step.Files != nil {
		delete(files, unseenFile)
	}
	if step.Env == nil {
		config = ""
	}
	return fmt.Sprint(task, step.Run, step.Value, image, config, files)
}

// missingForSelection returns a lost blob of the files against which the runner finds the work of earlier attempts.
func (p *pod) missingForSelection(assignment *protocol.Assignment) content.Digest {
	if selection := assignment.Selection; selection != nil && selection.Since != nil {
		return p.missingBlob(p.of, *selection.Since)
	}
	return ""
}

// patch returns what writing these files does to the command's view.
func (c *command) patch(files map[string]string) protocol.Patch {
	view := must(sparse.In(c.blobs).View(quiet, c.Files, *c.Selection, time.Now()))
	return protocol.Patch{Before: view, After: must(treetest.Extend(quiet, c.blobs, view, files))}
}

// saveSelected saves as the runner does for a step that is given only some files.
func (c *command) saveSelected(files map[string]string) *content.Ref {
	return new(must(sparse.In(c.blobs).Apply(quiet, c.Files, c.patch(files), sparse.Options{IgnoreTimes: c.Selection.HidesTimes})))
}

// reportMemo completes the report of a memoized success, and notes what the command has seen and done.
func (p *pod) reportMemo(report *protocol.Report, wrote map[string]string) {
	c, trees := p.command, sparse.In(p.command.blobs)
	if !c.Memoize {
		return
	}
	require(fmt.Sprint(c.Context) == fmt.Sprint(protocol.Context{Step: c.task.Step, Item: c.task.Item}) && c.IdempotencyKey == "",
		"stale hit: %s is told what no key covers: %+v", c.Title, c.Context)
	given, err := sparse.Fingerprints(quiet, trees.Forest, c.Files, c.Baseline, c.Selection.Patterns)
	if err != nil {
		report.Memo = &protocol.MemoReport{Withheld: "its baseline is lost"}
		return
	}
	patch := c.patch(wrote)
	report.Memo = &protocol.MemoReport{Given: given, Patch: must(trees.Extract(quiet, patch, patch.Before))}
	seen := sight(c.task, c.step, p.ranImage, p.config, c.blobs.files(c.Files))
	p.memos.work[seen] = append(p.memos.work[seen], memoWork{p.of.key.Name, report.Outputs[tokenOutput].Text, wrote})
}

// witnessHit checks that a memoized result is what a command has left that saw all the same, and that it was not to run again.
func (w *world) witnessHit(r *run, hit *record.Resolved) {
	step := r.tasks().Find(hit.Task)
	require(step != nil && step.Memoize != nil && !r.state.Reproducing(), "stale hit: %s is not to be memoized", hit.Task)
	for _, verdict := range r.state.Verdicts {
		require(!verdict.Accepted() || verdict.Entry.From == "" || !step.Follows(verdict.Entry.From), "stale hit: %s is to run again from %s", hit.Task, verdict.Entry.From)
	}
	require(strings.HasPrefix(hit.Memo.Image, step.Image+"@") && r.imagesRun[hit.Memo.Image], "stale hit: no pod of %s has had the image %s", r.key.Name, hit.Memo.Image)
	if w.missingBlob(r, hit.Input) != "" || w.missingBlob(r, hit.Files) != "" {
		return // the run is quarantined before it succeeds
	}
	require(w.wasDone(r, step, hit, w.configDigest()), "stale hit: no command of %s has seen what %s would, and left its result", hit.Source, hit.Task)
	if w.countIf(map[string]bool{"hit from another run": hit.Source != r.key.Name, "hit in a group": len(step.Around) > 0}); step.Check != nil {
		w.passes[hit.Task] = append(w.passes[hit.Task], w.blobsOf(r).files(hit.Input))
	}
}

// wasDone reports whether a command of a hit's source has seen what the step would, and has left what the hit does.
func (w *world) wasDone(r *run, step *outline.Task, hit *record.Resolved, config content.Digest) bool {
	input, output := w.blobsOf(r).files(hit.Input), w.blobsOf(r).files(hit.Files)
	return slices.ContainsFunc(w.work[sight(hit.Task, step, hit.Memo.Image, config, input)], func(work memoWork) bool {
		want := maps.Clone(input)
		maps.Copy(want, work.wrote)
		return work.run == hit.Source && work.token == hit.Outputs[tokenOutput].Text && maps.Equal(want, output)
	})
}

// hitIsCurrent reports whether a memoized result is of the step as it is now, on the work before it. Its token cannot
// tell: that also depends on how the work before came about, which no command sees.
func (w *world) hitIsCurrent(r *run, step *outline.Task, result *record.Result, sees map[string]string) bool {
	if w.missingBlob(r, result.Input) != "" || w.missingBlob(r, result.Files) != "" {
		return true // they were lost after the run had succeeded
	}
	return strings.HasPrefix(result.Memo.Image, step.Image+"@") && holdsAll(w.blobsOf(r).files(result.Input), sees) &&
		w.wasDone(r, step, &result.Resolved, result.Config["config/"+configKey])
}
