package simulation

import (
	"bytes"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
)

// configKey is the one key of the one ConfigMap. Its value only ever goes up.
const configKey = "setting"

func readsConfig() []corev1.EnvVar {
	return []corev1.EnvVar{{Name: "SETTING", ValueFrom: &corev1.EnvVarSource{
		ConfigMapKeyRef: &corev1.ConfigMapKeySelector{LocalObjectReference: corev1.LocalObjectReference{Name: "config"}, Key: configKey},
	}}}
}

func (w *world) configMap() *corev1.ConfigMap {
	return &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{ResourceVersion: strconv.Itoa(w.config)}, Data: map[string]string{configKey: strconv.Itoa(w.config)}}
}

func (w *world) configDigest() content.Digest { return content.Sum([]byte(strconv.Itoa(w.config))) }

func (w *world) changeConfig() {
	if !w.betweenRequests() {
		return
	}
	w.config++
	w.tell("the ConfigMap changes")
	w.outdatePreviews()
}

func (w *world) outdatePreviews() {
	for _, r := range w.runs {
		clear(r.previews)
		r.configChanged = true
	}
}

// checkConfigRead checks that the journal says what an attempt's pod has really read.
func checkConfigRead(p *pod, s *start, recorded map[string]content.Digest) {
	require(len(recorded) == len(s.step.Env), "wrong value: the journal has %v for what %s reads of ConfigMaps", recorded, s.task)
	for _, digest := range recorded {
		p.counts["ConfigMap read"]++
		require(digest == p.config, "wrong value: the pod of %s has read another ConfigMap than the journal says", s.task)
	}
}

// checkConfigKept checks that a resume keeps no result that was made with another value.
func (w *world) checkConfigKept(r *run, before map[string]int64) {
	for name, id := range before {
		if result := r.state.Result(name); result != nil && result.ID == id {
			for _, digest := range result.Config {
				require(digest == w.configDigest(), "wrong value: a resume keeps %s, whose ConfigMap has changed", name)
			}
		}
	}
}

// watches reports whether a run may look at the ConfigMap while it is paused.
func (w *world) watches(r *run) bool {
	for _, template := range w.templates {
		if namesConfig(asJSON(template)) {
			return true
		}
	}
	return slices.ContainsFunc(r.valid, func(workflow v1alpha1.Workflow) bool {
		reads := func(step v1alpha1.Step) bool { return step.Env != nil || slices.ContainsFunc(step.Steps, namesConfig) }
		return slices.ContainsFunc(workflow.Steps, reads) || slices.ContainsFunc(workflow.Templates, namesConfig)
	})
}

func namesConfig(spec apiextensionsv1.JSON) bool {
	return bytes.Contains(spec.Raw, []byte("configMapKeyRef"))
}
