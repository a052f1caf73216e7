package rig

import (
	"context"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/api/v1alpha1"
)

// Pool is one RunnerPool.
type Pool struct {
	*Space
	Name string
}

// Pool returns the pool of that name, which is deleted when the spec ends.
func (s *Space) Pool(name string) *Pool {
	DeferCleanup(func(ctx context.Context) {
		Expect(s.Client.DeleteAllOf(ctx, &v1alpha1.RunnerPool{}, client.InNamespace(s.Namespace))).To(Succeed())
	})
	return &Pool{Space: s, Name: name}
}

// StartPool applies a pool called "pool" with this spec.
func (s *Space) StartPool(spec string) *Pool {
	GinkgoHelper()
	s.Apply(strings.Replace(Manifest("pool", spec), v1alpha1.RunKind, v1alpha1.PoolKind, 1))
	return s.Pool("pool")
}

// Shows waits until the pool's status describes its current spec and has this reason, and returns its message.
func (p *Pool) Shows(reason v1alpha1.PoolReason) string {
	GinkgoHelper()
	pool := &v1alpha1.RunnerPool{}
	Eventually(func(g Gomega) {
		g.Expect(p.Client.Get(context.Background(), client.ObjectKey{Namespace: p.Namespace, Name: p.Name}, pool)).To(Succeed())
		g.Expect(pool.Status).To(SatisfyAll(HaveField("ObservedGeneration", pool.Generation), HaveField("Reason", reason)))
	}).Should(Succeed())
	return pool.Status.Conditions[0].Message
}

// Members returns the names of the pool's pods that are not being deleted.
func (p *Pool) Members() (names []string) {
	GinkgoHelper()
	var pods corev1.PodList
	Expect(p.Client.List(context.Background(), &pods, client.InNamespace(p.Namespace), client.MatchingLabels{v1alpha1.PoolLabel: p.Name})).To(Succeed())
	for _, pod := range pods.Items {
		if pod.DeletionTimestamp == nil {
			names = append(names, pod.Name)
		}
	}
	return names
}

// Full waits until the pool is full and has none of some pods, and returns the ones that it has.
func (p *Pool) Full(without ...string) []string {
	GinkgoHelper()
	for _, name := range without {
		Eventually(p.Members).ShouldNot(ContainElement(name))
	}
	// Status lags a little behind the pods that runs take.
	Eventually(func(g Gomega) {
		pool := &v1alpha1.RunnerPool{}
		g.Expect(p.Client.Get(context.Background(), client.ObjectKey{Namespace: p.Namespace, Name: p.Name}, pool)).To(Succeed())
		g.Expect(p.Members()).To(HaveLen(int(pool.Spec.Size)))
	}).Should(Succeed())
	p.Shows(v1alpha1.PoolFull)
	return p.Members()
}

// PodOf returns the pod of a step's latest attempt.
func (r *Run) PodOf(step string) string {
	GinkgoHelper()
	attempts := r.State().Step(step).Attempts
	Expect(attempts).NotTo(BeEmpty())
	return attempts[len(attempts)-1].Runner.Pod
}
