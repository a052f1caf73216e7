package controllers

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/storage/journal"
)

// costly takes a little over 1,000 operations.
const costly = "lists.range(1000 + size(run.name)).size()"

func (h *harness) reconcileOnce(name string) time.Duration {
	result, err := h.reconciler.Reconcile(h.ctx, ctrl.Request{NamespacedName: keyOf(name)})
	h.Expect(err).NotTo(HaveOccurred())
	return result.RequeueAfter
}

func TestAReconcileLeavesExpressionsBeyondItsAllowanceToTheNext(t *testing.T) {
	steps := func(step string) string {
		var all []string
		for i := range 10 {
			all = append(all, fmt.Sprintf("{name: s%d, needs: [], %s}", i, step))
		}
		return "steps: [" + strings.Join(all, ", ") + "]"
	}
	skipped := "{name: inner, run: x, when: 'false'}"
	for name, spec := range map[string]string{
		"false conditions": steps("run: x, when: '" + costly + " < 0'"),
		"true conditions":  steps("run: x, when: '" + costly + " > 0'"),
		"lists":            steps("run: x, forEach: {items: '[" + costly + "]'}"),
		"values":           "steps: [{name: each, run: x, forEach: {items: lists.range(10), parallelism: 10}, with: {SIZE: '" + costly + "'}}]",
		"outputs":          steps("steps: [" + skipped + "], outputs: [{name: size, value: '" + costly + "'}]"),
		"arguments":        "templates: [{name: t, parameters: [{name: size, type: number}], steps: [" + skipped + "]}]\n" + steps("uses: t, with: {size: '"+costly+"'}"),
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				h := newHarness(t)
				h.reconciler.Allowance = 1500
				h.create("run", spec)
				reconciles := 1
				for ; h.reconcileOnce("run") == time.Millisecond; reconciles++ {
					h.Expect(reconciles).To(BeNumerically("<", 10))
					h.Expect(h.get("run").Status.Conditions).To(ContainElement(HaveField("Message", HavePrefix("Evaluating expressions."))))
				}
				h.Expect(h.get("run").Status.Pauses).To(BeEmpty())
				h.Expect(reconciles).To(BeNumerically("~", 5, 1), "each evaluates two")
			})
		})
	}
}

// deletingReader reports a run's deletion when its ConfigMap is read, which is in the middle of a decision.
type deletingReader struct {
	client.Reader
	delete func()
}

func (r deletingReader) Get(ctx context.Context, key client.ObjectKey, object client.Object, options ...client.GetOption) error {
	if key.Name == "config" {
		r.delete()
	}
	return r.Reader.Get(context.WithoutCancel(ctx), key, object, options...)
}

func TestADecisionForADeletedRunIsDropped(t *testing.T) {
	h := newHarness(t)
	h.create("run", "steps: [{name: a, run: x, envFrom: [{configMapRef: {name: config}}], with: {SIZE: '"+costly+"'}}]")
	h.reconciler.Reader = deletingReader{h.reconciler.Reader, func() { h.reconciler.OnRunDeleted(h.get("run")) }}
	h.Expect(h.reconcileOnce("run")).To(BeZero())
	h.Expect(journal.First(h.ctx, h.api, keyOf("run"))).To(BeNil())
	h.Expect(h.get("run").Status).To(BeZero())
}

func TestAnUploadThatNoResumeNamesIsReleasedLater(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := newHarness(t)
		h.createLarge("run")
		h.pass("run", time.Minute)
		stored, _, err := journal.Open(h.ctx, h.api, h.store, keyOf("run"), nil)
		h.Expect(err).NotTo(HaveOccurred())
		spills, err := stored.Blobs().Sizes(h.ctx)
		h.Expect(err).NotTo(HaveOccurred())
		upload := func() content.Digest {
			h.reconciler.OnUpload(keyOf("run"))
			blob, err := stored.Blobs().Put(h.ctx, []byte(time.Now().String()))
			h.Expect(err).NotTo(HaveOccurred())
			h.Expect(h.reconcile("run")).To(Equal(importTime))
			return blob.Digest
		}
		first := upload()
		time.Sleep(importTime / 2)
		upload()
		h.pass("run", importTime/2)
		h.Expect(stored.Blobs().Sizes(h.ctx)).To(HaveKey(first), "the import is still under way")

		h.pass("run", importTime/2)
		h.Expect(stored.Blobs().Sizes(h.ctx)).To(And(Not(BeEmpty()), Equal(spills)))
		h.Expect(h.get("run").Status.Reason).To(Equal(v1alpha1.ReasonDecisionRequired))
	})
}
