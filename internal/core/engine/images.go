package engine

import (
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// identifyPatience is how long after an attempt the kubelet may take to name its image.
const identifyPatience = 10 * time.Second

// identify journals the images of the pods whose attempts ended before the kubelet had named them.
func (d *decision) identify() {
	for _, pod := range d.facts.Pods {
		if len(d.state.ImageUnknown[pod.UID]) == 0 {
			continue
		}
		if pod.Image != "" {
			d.emit(&record.ImageIdentified{Pod: pod.UID, Image: pod.Image})
		} else if !pod.Gone {
			d.Lingers = true
		}
	}
}

// Identifying reports whether the image of an attempt that has just ended may still come on record.
func Identifying(state *record.State, now time.Time) bool {
	for _, attempts := range state.ImageUnknown {
		if now.Sub(attempts[len(attempts)-1].EndedAt) < identifyPatience {
			return true
		}
	}
	return false
}

// pinned returns the shape of a reproduction's attempt: the step's, with the image that ran in the parent.
func (d *decision) pinned(shape *graph.Shape, id record.TaskID) *graph.Shape {
	original := d.state.Original(id.As(record.RoleStep)).Attempt
	if original == nil || original.Ended.Image == "" {
		return shape
	}
	pinned := *shape
	// Some runtimes put a scheme before the reference.
	pinned.Container.Image = strings.TrimPrefix(strings.TrimPrefix(original.Ended.Image, "docker-pullable://"), "docker://")
	if !strings.Contains(pinned.Container.Image, "@") {
		pinned.Container.ImagePullPolicy = corev1.PullNever // an image that was never in a registry has only an id
	}
	return &pinned
}
