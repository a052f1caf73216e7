package controllers

import (
	"cmp"
	"maps"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/lru"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/record"
)

const (
	rememberedPipelines = 256
	rememberedSteps     = 200
)

// pastDurations remembers how long the steps took in the latest finished run of each template or generateName.
// It only tells when to start pods, so it is kept in memory alone.
type pastDurations struct {
	once      sync.Once
	pipelines *lru.Cache
}

func (d *pastDurations) cache() *lru.Cache {
	d.once.Do(func() { d.pipelines = lru.New(rememberedPipelines) })
	return d.pipelines
}

func pipelineOf(run *v1alpha1.WorkflowRun) types.NamespacedName {
	return types.NamespacedName{Namespace: run.Namespace, Name: cmp.Or(run.Spec.Template, run.GenerateName, run.Name)}
}

func (d *pastDurations) recall(run *v1alpha1.WorkflowRun) map[string]time.Duration {
	remembered, _ := d.cache().Get(pipelineOf(run))
	durations, _ := remembered.(map[string]time.Duration)
	return durations
}

func (d *pastDurations) remember(run *v1alpha1.WorkflowRun, state *record.State) {
	if state.Succeeded() && len(state.Durations) <= rememberedSteps {
		d.cache().Add(pipelineOf(run), maps.Clone(state.Durations))
	}
}
