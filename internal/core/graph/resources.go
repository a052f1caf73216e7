package graph

import (
	"cmp"
	"fmt"
	"maps"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/utils/ptr"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
)

// quotaResources are those for which a ResourceQuota or a LimitRange can demand figures on every container.
var quotaResources = []corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory, corev1.ResourceEphemeralStorage}

// QuotaResources returns the figures that a namespace may demand of any container. It leaves out devices such as GPUs.
func QuotaResources(of corev1.ResourceRequirements) corev1.ResourceRequirements {
	only := func(all corev1.ResourceList) corev1.ResourceList {
		kept := corev1.ResourceList{}
		for _, name := range quotaResources {
			if amount, set := all[name]; set {
				kept[name] = amount.DeepCopy()
			}
		}
		return kept
	}
	return corev1.ResourceRequirements{Requests: only(of.Requests), Limits: only(of.Limits)}
}

// fallbackResources completes the resources of a pod that Reprise adds with those of the run's
// steps, which the namespace has to admit anyway. It returns nil if that adds nothing.
func fallbackResources(own corev1.ResourceRequirements, ofSteps []corev1.ResourceRequirements) *corev1.ResourceRequirements {
	completed := fullestResources(ofSteps)
	for name := range own.Limits {
		delete(completed.Requests, name) // the request defaults to the limit
	}
	for name, request := range own.Requests {
		if limit, set := completed.Limits[name]; set && limit.Cmp(request) < 0 {
			completed.Limits[name] = request
		}
	}
	maps.Copy(completed.Requests, own.Requests)
	maps.Copy(completed.Limits, own.Limits)
	if completed.Claims = own.Claims; countFigures(completed) == countFigures(own) {
		return nil
	}
	return &completed
}

// fullestResources returns the first resources that state more figures than any others.
func fullestResources(all []corev1.ResourceRequirements) corev1.ResourceRequirements {
	var fullest corev1.ResourceRequirements
	for _, resources := range all {
		if countFigures(resources) > countFigures(fullest) {
			fullest = resources
		}
	}
	return QuotaResources(fullest)
}

// resourcesOf returns the figures of a step that a namespace may demand, with its defaults.
func resourcesOf(defaults, own *v1alpha1.Settings) corev1.ResourceRequirements {
	merged := QuotaResources(ptr.Deref(defaults.Resources, corev1.ResourceRequirements{}))
	added := QuotaResources(ptr.Deref(own.Resources, corev1.ResourceRequirements{}))
	maps.Copy(merged.Requests, added.Requests)
	maps.Copy(merged.Limits, added.Limits)
	return merged
}

func countFigures(resources corev1.ResourceRequirements) int {
	return len(resources.Requests) + len(resources.Limits)
}

// Bytes returns a number of bytes as a quantity.
func Bytes(n int64) *resource.Quantity { return resource.NewQuantity(n, resource.BinarySI) }

// Memory returns the memory limit of the step's container in bytes, or its request if it has no limit.
func (s *Shape) Memory() int64 {
	return cmp.Or(s.Container.Resources.Limits.Memory().Value(), s.Container.Resources.Requests.Memory().Value())
}

// WithMemory returns the shape with its Memory raised to a number of bytes, and the request in proportion.
// A shape without either gets that much as its request.
func (s *Shape) WithMemory(memory int64) *Shape {
	if memory <= s.Memory() {
		return s
	}
	raised := *s
	resources := s.Container.Resources.DeepCopy()
	request := resources.Requests.Memory().Value()
	if _, limited := resources.Limits[corev1.ResourceMemory]; limited {
		resources.Limits[corev1.ResourceMemory], request = *Bytes(memory), min(memory, int64(float64(request)*float64(memory)/float64(s.Memory())))
	} else {
		request = memory
	}
	if request > 0 {
		resources.Requests = maps.Collect(maps.All(resources.Requests))
		resources.Requests[corev1.ResourceMemory] = *Bytes(request)
	}
	raised.Container.Resources, raised.ID = *resources, string(content.Sum(fmt.Append(nil, s.ID, " ", memory))[:16])
	return &raised
}
