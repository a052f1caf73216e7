package operate

import (
	"context"
	"fmt"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/rand"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/phrase"
	"github.com/reprise-dev/reprise/internal/core/trigger"
	"github.com/reprise-dev/reprise/internal/plugin/manifest"
	"github.com/reprise-dev/reprise/internal/plugin/view"
)

// ManifestOfTrigger returns a run that a trigger would create now. The user creates it, with their own rights.
func (r Runs) ManifestOfTrigger(ctx context.Context, key types.NamespacedName, overrides manifest.Overrides) (*manifest.Manifest, error) {
	compiled, err := r.compileTrigger(ctx, key)
	if err != nil {
		return nil, err
	}
	run, leftOut, err := compiled.Manual(rand.String(5), time.Now())
	if err != nil {
		return nil, manifest.Problems{{File: "trigger " + key.Name, Detail: err.Error()}}
	}
	from, err := manifest.Of("the run of trigger "+key.Name, run, overrides, r.ForNewRun(ctx, key.Namespace))
	if leftOut = slices.DeleteFunc(leftOut, func(name string) bool { _, given := overrides.Inputs[name]; return given }); err != nil && len(leftOut) > 0 {
		return nil, fmt.Errorf("%w\nThere is no delivery to give values to %s. Give those that the run needs with --input", err, phrase.Names(leftOut))
	} else if err != nil {
		return nil, err
	}
	return from, r.checkOverlap(ctx, compiled.Object)
}

func (r Runs) compileTrigger(ctx context.Context, key types.NamespacedName) (*trigger.Trigger, error) {
	object := &v1alpha1.RunTrigger{}
	if err := r.API.Get(ctx, key, object); apierrors.IsNotFound(err) {
		return nil, view.BadRequest("there is no trigger %q in namespace %s", key.Name, key.Namespace)
	} else if err != nil {
		return nil, err
	}
	compiled, found := trigger.Compile(object)
	if found == nil {
		return compiled, nil
	}
	var problems manifest.Problems
	for _, problem := range found {
		problems = append(problems, manifest.Problem{File: "trigger " + key.Name, Field: problem.Field, Detail: problem.Detail})
	}
	return nil, problems
}

func (r Runs) checkOverlap(ctx context.Context, object *v1alpha1.RunTrigger) error {
	if object.Spec.Overlap != v1alpha1.OverlapSkip {
		return nil
	}
	var runs v1alpha1.WorkflowRunList
	if err := r.API.List(ctx, &runs, client.InNamespace(object.Namespace), client.MatchingLabels{v1alpha1.TriggerLabel: object.Name}); err != nil {
		return err
	}
	if unfinished := trigger.Runs(runs.Items).Unfinished(); len(unfinished) > 0 {
		return view.BadRequest("trigger %s has overlap: Skip, and its run %s has not finished. To end that run:\n  kubectl reprise cancel %[2]s -n %[3]s",
			object.Name, unfinished[0].Name, object.Namespace)
	}
	return nil
}

// TriggerNames returns the names of a namespace's triggers.
func (r Runs) TriggerNames(ctx context.Context, namespace string) (names []string, _ error) {
	var triggers v1alpha1.RunTriggerList
	err := r.API.List(ctx, &triggers, client.InNamespace(namespace))
	for _, object := range triggers.Items {
		names = append(names, object.Name)
	}
	return names, err
}
