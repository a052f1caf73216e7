package controllers

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/reprise-dev/reprise/internal/core/engine/facts"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/protocol"
	"github.com/reprise-dev/reprise/internal/storage/journal"
)

// savedSequence returns how far the store says that a run's chain has come.
func (h *harness) savedSequence(name string) int64 {
	head, err := journal.SavedHead(h.ctx, h.store.Run("ns", name))
	h.Expect(err).NotTo(HaveOccurred())
	return headOrZero(head).Sequence
}

func TestAStartIsInTheStoreBeforeStatusIsWritten(t *testing.T) {
	h := newHarness(t)
	h.create("run", `steps: [{name: work, run: x}]`)
	h.reconcile("run")
	var made corev1.PodList
	h.Expect(h.api.List(h.ctx, &made)).To(Succeed())
	pod := &made.Items[0]
	h.reconciler.Fleet.OnPodEvent(pod, false)

	var saved int64
	h.beforeStatus = func() { saved = h.savedSequence("run") }
	reply, _ := h.reconciler.Inbox.Post(keyOf("run"), facts.Call{Pod: pod.UID, Session: "session", Sync: &protocol.Sync{}})
	h.reconcile("run")
	h.Expect((<-reply).Assignment).NotTo(BeNil())
	h.Expect(saved).To(Equal(h.get("run").Status.Head.Sequence))
}

func TestANewManagerSavesTheHeadThatItFindsBeforeItGoesOn(t *testing.T) {
	h := newHarness(t)
	h.create("run", asking)
	h.reconcile("run")
	unsaved := h.savedSequence("run") + 1
	h.append("run", &record.Resolved{Task: record.TaskID{Step: "removed"}})
	h.restart()

	var saved int64
	h.duringWrite = func() { saved = h.savedSequence("run") }
	h.resume("run")
	h.reconcile("run")
	h.Expect(saved).To(Equal(unsaved))
}
