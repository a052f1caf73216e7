package view

import (
	"context"
	"strings"

	"golang.org/x/sync/errgroup"
	authorizationv1 "k8s.io/api/authorization/v1"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// Rights is what the user may do with runs. It decides what to offer; the API server decides what is done.
type Rights struct {
	List   bool `json:"list"`
	Create bool `json:"create"`
	Change bool `json:"change"`
	Files  bool `json:"files"`
	// Confined says that the policy of the role reprise-operate applies: the user may write no step, input or parent.
	Confined bool `json:"confined"`
}

// Rights returns the user's rights in a namespace, or in all if it is empty.
func (s Source) Rights(ctx context.Context, namespace string) (Rights, error) {
	var rights Rights
	var operates, writesTemplates bool
	onRuns := func(verb string) authorizationv1.ResourceAttributes {
		return authorizationv1.ResourceAttributes{Group: v1alpha1.GroupVersion.Group, Resource: "workflowruns", Verb: verb}
	}
	group, ctx := errgroup.WithContext(ctx)
	for answer, question := range map[*bool]authorizationv1.ResourceAttributes{
		&rights.List: onRuns("list"), &rights.Create: onRuns("create"), &rights.Change: onRuns("patch"), &operates: onRuns("operate"),
		&writesTemplates: {Group: v1alpha1.GroupVersion.Group, Resource: "runtemplates", Verb: "create"},
		&rights.Files:    {Group: protocol.ReaderGroup, Resource: string(protocol.RunFiles), Subresource: protocol.ReaderSubresource, Verb: "get"},
	} {
		group.Go(func() (err error) {
			question.Namespace = namespace
			*answer, err = s.Allowed(ctx, question)
			return err
		})
	}
	err := group.Wait()
	rights.Confined = operates && !writesTemplates
	return rights, err
}

// MayStart reports whether a user with these rights may start a template, which is named as in a spec.
func (s Source) MayStart(ctx context.Context, rights Rights, namespace, template string) (bool, error) {
	if !rights.Create || !rights.Confined {
		return rights.Create, nil
	}
	question := authorizationv1.ResourceAttributes{Group: v1alpha1.GroupVersion.Group, Resource: "runtemplates", Namespace: namespace, Name: template, Verb: "start"}
	if name, shared := strings.CutPrefix(template, v1alpha1.ClusterTemplatePrefix); shared {
		question.Resource, question.Name = "clusterruntemplates", name
	}
	return s.Allowed(ctx, question)
}
