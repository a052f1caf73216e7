package simulation

import (
	"maps"
	"slices"
	"strings"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/tree/treetest"
	"github.com/reprise-dev/reprise/test/outline"
)

// betweenRequests reports whether no manager is in the middle of anything. A change to the store or to a ConfigMap
// waits for that, since no manager can know of one that comes between its read and its write.
func (w *world) betweenRequests() bool {
	return w.reconciling == 0 && len(w.late) == 0
}

// loseBlob removes the snapshot of one of a run's results from the store.
func (w *world) loseBlob() {
	r := w.runs[0]
	results := slices.Sorted(maps.Keys(r.results()))
	if len(results) == 0 || !w.betweenRequests() || slices.ContainsFunc(w.pods, func(p *pod) bool { return p.command != nil }) {
		return
	}
	key := w.blobsOf(r).prefix + string(r.state.Result(pick(w, results...)).Files.Digest)
	if data, stored := w.objects[key]; stored {
		w.count("blob lost", key[strings.LastIndex(key, "/")+1:])
		w.lost[key] = data
		delete(w.objects, key)
	}
}

func (w *world) restoreBlobs() {
	if len(w.lost) > 0 {
		w.count("blob restored", "")
	}
	maps.Copy(w.objects, w.lost)
	clear(w.lost)
}

// missingBlob returns a blob that a tree needs and the store lacks, if there is one.
func (w *world) missingBlob(r *run, files content.Ref) content.Digest {
	if len(w.lost) == 0 {
		return ""
	}
	_, err := treetest.Files(quiet, w.blobsOf(r), files)
	return content.DamagedBlob(err)
}

// checkIntact checks that a run which succeeds has the files of all its results.
func (w *world) checkIntact(r *run) {
	for _, step := range outline.Read(r.state.Workflow, r.state.Pinned.Templates).Body {
		require(w.missingBlob(r, r.state.Result(step.Name).Files) == "", "doubt: %s succeeds without the files of %s", r.key.Name, step.Name)
	}
}
