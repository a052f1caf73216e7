package pool

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/facts"
	"github.com/reprise-dev/reprise/internal/core/graph"
)

var now = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)

func ago(seconds float64) time.Time { return now.Add(-time.Duration(seconds * float64(time.Second))) }

// waiting returns a pod that waits, unless the edits say otherwise.
func waiting(name string, age float64, edits ...func(*Pod)) Pod {
	pod := Pod{Pod: facts.Pod{Name: name, UID: types.UID(name), Created: ago(age), Node: "one"}, Images: "first", Waiting: true}
	for _, edit := range edits {
		edit(&pod)
	}
	return pod
}

func starting(pod *Pod)  { pod.Waiting, pod.Images = false, "" }
func failed(pod *Pod)    { starting(pod); pod.Exit = &facts.Exit{Message: "it crashed"} }
func newImage(pod *Pod)  { pod.Images = "second" }
func otherNode(pod *Pod) { pod.Node = "two" }

func TestDecide(t *testing.T) {
	for name, c := range map[string]struct {
		size   int32
		pinned bool
		known  Facts
		want   string
	}{
		"fills in batches":        {size: 10, known: Facts{Pods: []Pod{waiting("a", 1, starting)}}, want: "Filling: offer [], delete [], create 3"},
		"rests when full":         {size: 1, known: Facts{Pods: []Pod{waiting("a", 5)}}, want: "Full: offer [a], delete [], create 0"},
		"shrinks":                 {size: 1, known: Facts{Pods: []Pod{waiting("a", 5), waiting("b", 4), waiting("c", 1, starting), waiting("d", 1, starting)}}, want: "Full: offer [b], delete [a d], create 0"},
		"scales to zero":          {known: Facts{Pods: []Pod{waiting("a", 5), waiting("b", 1, starting)}}, want: "ScaledToZero: offer [], delete [a b], create 0"},
		"lets a run finish":       {size: 1, known: Facts{TakingSince: ago(2), TakenAt: ago(0.5)}, want: "Filling: offer [], delete [], create 0"},
		"refills after it":        {size: 1, known: Facts{TakingSince: ago(2), TakenAt: ago(1)}, want: "Filling: offer [], delete [], create 1"},
		"refills under load":      {size: 1, known: Facts{TakingSince: ago(5), TakenAt: ago(0)}, want: "Filling: offer [], delete [], create 1"},
		"yields":                  {size: 2, known: Facts{ShortAt: ago(9), Pods: []Pod{waiting("a", 5)}}, want: "Yielding: offer [], delete [a], create 0"},
		"comes back":              {size: 2, known: Facts{ShortAt: ago(10)}, want: "Filling: offer [], delete [], create 2"},
		"follows its settings":    {size: 1, known: Facts{Revision: "new", Pods: []Pod{waiting("a", 5)}}, want: "Filling: offer [], delete [a], create 1"},
		"follows its Secrets":     {size: 1, known: Facts{Pods: []Pod{waiting("a", 5, func(p *Pod) { p.Outdated = true })}}, want: "Filling: offer [], delete [a], create 1"},
		"tries its tag":           {size: 1, known: Facts{Pods: []Pod{waiting("a", 60)}}, want: "Full: offer [a], delete [], create 1"},
		"trusts a digest":         {size: 1, pinned: true, known: Facts{Pods: []Pod{waiting("a", 60)}}, want: "Full: offer [a], delete [], create 0"},
		"renews early":            {size: 1, pinned: true, known: Facts{Pods: []Pod{waiting("a", 450)}}, want: "Full: offer [a], delete [], create 1"},
		"offers nothing too old":  {size: 1, known: Facts{Pods: []Pod{waiting("a", 600), waiting("b", 5, starting)}}, want: "Filling: offer [], delete [a], create 0"},
		"follows a moved tag":     {size: 3, known: Facts{Pods: []Pod{waiting("a", 9), waiting("b", 8, otherNode), waiting("c", 2, newImage)}}, want: "Filling: offer [c], delete [a b], create 2"},
		"lets nodes differ":       {size: 2, known: Facts{Pods: []Pod{waiting("a", 9), waiting("b", 2, otherNode, newImage)}}, want: "Full: offer [a b], delete [], create 0"},
		"backs off":               {size: 3, known: Facts{Pods: []Pod{waiting("a", 6, failed), waiting("b", 5, failed)}}, want: "CannotStart: offer [], delete [a], create 0"},
		"tries one again":         {size: 3, known: Facts{Pods: []Pod{waiting("a", 15, failed)}}, want: "CannotStart: offer [], delete [], create 1"},
		"forgets a past failure":  {size: 3, known: Facts{Pods: []Pod{waiting("a", 20, failed), waiting("b", 2)}}, want: "Filling: offer [b], delete [a], create 2"},
		"tells of a pod so stuck": {size: 1, known: Facts{Pods: []Pod{waiting("a", 300, starting)}}, want: "CannotStart: offer [], delete [], create 0"},
	} {
		t.Run(name, func(t *testing.T) {
			object := &v1alpha1.RunnerPool{Spec: v1alpha1.RunnerPoolSpec{Size: c.size, Defaults: v1alpha1.Settings{Image: "tools:1"}}}
			if c.pinned {
				object.Spec.Defaults.Image = "tools@sha256:" + strings.Repeat("0", 64)
			}
			spec, _ := graph.CompilePool(&object.Spec)
			c.known.Now = now
			decision := Decide(spec, c.known)
			var offered, deleted []string
			for _, pod := range c.known.Pods {
				if decision.Offers[pod.UID].After(now) {
					offered = append(offered, pod.Name)
				}
				if slices.ContainsFunc(decision.Delete, func(other Pod) bool { return other.UID == pod.UID }) {
					deleted = append(deleted, pod.Name)
				}
			}
			got := fmt.Sprintf("%s: offer %v, delete %v, create %d", decision.Status(object, Outcome{Now: now}).Reason, offered, deleted, decision.Create)
			if got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}
