package view

import (
	"cmp"
	"context"
	"sync/atomic"
	"time"

	"github.com/go-logr/logr"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/api/v1alpha1"
)

// RunWatcher follows the runs of a namespace, or of all. It is safe for concurrent use.
type RunWatcher struct {
	runs     cache.Store
	informer cache.Controller
	// lastError is the latest failure to list or watch, unless that has worked since.
	lastError atomic.Pointer[error]
}

// RunWatcher returns one that follows runs until the context ends.
func (s Source) RunWatcher(ctx context.Context, namespace string) *RunWatcher {
	r := &RunWatcher{}
	r.runs, r.informer = cache.NewInformerWithOptions(cache.InformerOptions{
		ObjectType: &v1alpha1.WorkflowRun{}, Handler: cache.ResourceEventHandlerFuncs{}, Transform: trimForList,
		ListerWatcher: &cache.ListWatch{
			ListWithContextFunc: func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
				runs := &v1alpha1.WorkflowRunList{}
				err := s.API.List(ctx, runs, &client.ListOptions{Namespace: namespace, Raw: &options, Limit: options.Limit, Continue: options.Continue})
				r.lastError.Store(&err)
				return runs, err
			},
			WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
				watcher, err := s.API.Watch(ctx, &v1alpha1.WorkflowRunList{}, &client.ListOptions{Namespace: namespace, Raw: &options})
				r.lastError.Store(&err)
				return watcher, err
			},
		},
	})
	go r.informer.RunWithContext(klog.NewContext(ctx, logr.Discard())) // List reports errors
	return r
}

// trimForList keeps what a list shows of a run.
func trimForList(object any) (any, error) {
	if run, ok := object.(*v1alpha1.WorkflowRun); ok {
		run.Spec, run.ManagedFields, run.Annotations = v1alpha1.WorkflowRunSpec{Workflow: v1alpha1.Workflow{Template: run.Spec.Template}}, nil, nil
		run.Status.Steps, run.Status.Conditions, run.Status.Plan, run.Status.Outputs = nil, nil, nil, nil
		for i := range run.Status.Pauses {
			pause := &run.Status.Pauses[i]
			pause.Message, pause.Details, pause.Commands = "", "", nil
		}
	}
	return object, nil
}

// List returns the runs in the order of Source.List, with only the cause of each pause.
func (r *RunWatcher) List(ctx context.Context) ([]Summary, error) {
	err := wait.PollUntilContextCancel(ctx, 20*time.Millisecond, true, func(context.Context) (bool, error) {
		return r.informer.HasSynced(), *cmp.Or(r.lastError.Load(), new(error))
	})
	summaries := []Summary{}
	for _, run := range r.runs.List() {
		summaries = append(summaries, summarize(run.(*v1alpha1.WorkflowRun)))
	}
	sortSummaries(summaries)
	return summaries, err
}
