package graph

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/expr"
	"github.com/reprise-dev/reprise/internal/protocol"
)

func (c *compiler) hookPlace(i int) place {
	if own := i - len(c.pipeline.Hooks) + len(c.graph.Workflow.Hooks); own >= 0 {
		return c.root.inRun().child("hooks").index(own)
	}
	return c.root.child("hooks").index(i)
}

func (c *compiler) compileHooks(sees visible) {
	for i, spec := range c.pipeline.Hooks {
		at := c.hookPlace(i)
		name := c.helperName(at, spec.Name)
		hook := &Hook{Events: spec.Events, Required: spec.Required, Webhook: spec.Webhook != nil}
		c.gitRefs = nil
		switch {
		case hook.Webhook:
			hook.Step = c.compileWebhook(at, name, &spec, sees)
		case spec.Steps != nil:
			hook.Step = c.compileHookSteps(c.hookNodes[i], sees)
		default:
			hook.Step = c.helper(at, name, spec.HelperSettings, spec.Run, traits{})
			for _, variable := range slices.Sorted(maps.Keys(spec.With)) {
				hook.With = append(hook.With, c.compileBinding(at.child("with", variable), variable, spec.With[variable], sees))
			}
		}
		for i := range hook.With {
			hook.With[i].Field = "expression"
		}
		if spec.When != "" {
			hook.When = c.condition(at.child("when"), spec.When, sees)
		}
		duration(at.child("backoff"), spec.Backoff)
		hook.Retry = retryOf(&v1alpha1.Retry{Attempts: cmp.Or(spec.Attempts, defaultHookAttempts), Backoff: spec.Backoff})
		hook.ReadsGit = slices.ContainsFunc(c.gitRefs, func(ref expr.Ref) bool {
			return c.graph.PinnedCommit() == "" || !slices.Equal(ref.Path, []string{protocol.OutputCommit})
		})
		c.graph.Hooks = append(c.graph.Hooks, hook)
	}
}

var commitID = regexp.MustCompile(`^([0-9a-f]{40}|[0-9a-f]{64})$`)

// PinnedCommit returns git.revision if that is a commit's whole id, which is then known without a checkout.
func (g *Graph) PinnedCommit() string {
	if g.Git == nil {
		return ""
	}
	return commitID.FindString(g.Git.Revision)
}

// groupOfHook returns a hook with steps as a group, whose defaults are the hook's own settings.
func groupOfHook(hook v1alpha1.Hook) *v1alpha1.Step {
	defaults := v1alpha1.Settings{Image: hook.Image, Env: hook.Env, EnvFrom: hook.EnvFrom, Resources: hook.Resources, Timeout: cmp.Or(hook.Timeout, defaultHelperTimeout)}
	return &v1alpha1.Step{Name: HelperPrefix + hook.Name, Steps: hook.Steps, With: hook.With, Defaults: &apiextensionsv1.JSON{Raw: expr.Encode(defaults)}}
}

// compileHookSteps compiles the group of a hook. It has an item for each event, and may read every step of the run.
func (c *compiler) compileHookSteps(n *node, sees visible) *Step {
	step := c.compileStep(c.graph.Scope, 0, n)
	step.position, c.nodes[step] = c.graph.End.position+1, n
	step.ancestors.Set(&c.graph.End.ancestors)
	if sees.after = step; c.compileScope(step.Group.body, n.body.nodes) {
		c.completeGroup(n, step, sees)
	}
	for inner := range step.Group.body.Walk(nil) {
		if inner.Check != nil || inner.Ask != nil {
			c.nodes[inner].at.report("a hook cannot have a check or a question")
		}
		if inner.Services != nil || inner.Scope.Services != nil {
			c.nodes[inner].at.report("a hook cannot have or use services, since it also runs while they are stopped")
		}
		// A hook is delivered at least once, so a step that fails is simply run again.
		inner.Effect, inner.Confirm = false, ""
	}
	return step
}

// InHook reports whether the step belongs to a hook's group.
func (s *Step) InHook() bool { return s.Scope.Group != nil && strings.HasPrefix(s.Name, HelperPrefix) }

func (c *compiler) compileWebhook(at place, name string, spec *v1alpha1.Hook, sees visible) *Step {
	webhook, settings := spec.Webhook, spec.HelperSettings
	if spec.With != nil {
		at.child("with").report("with is for a script; a webhook has path and body")
	}
	contentType := v1alpha1.Header{Name: "Content-Type", Value: "application/json"}
	if webhook.Body == "" {
		contentType.Value = "application/cloudevents+json"
	}
	settings.Image, settings.Env = cmp.Or(settings.Image, RunnerImage), slices.Clone(settings.Env)
	set := func(name, value string, secret *corev1.SecretKeySelector) {
		variable := corev1.EnvVar{Name: name, Value: value}
		if secret != nil {
			variable.ValueFrom = &corev1.EnvVarSource{SecretKeyRef: secret}
		}
		settings.Env = append(settings.Env, variable)
	}
	set(protocol.WebhookURL, webhook.URL, webhook.URLFrom)
	set(protocol.WebhookMethod, cmp.Or(webhook.Method, "POST"), nil)
	for i, header := range append([]v1alpha1.Header{contentType}, webhook.Headers...) {
		if set(fmt.Sprint(protocol.WebhookHeader, i), header.Name+": "+header.Value, nil); header.ValueFrom != nil {
			set(fmt.Sprint(protocol.WebhookSecret, i), "", header.ValueFrom)
		}
	}
	step := c.helper(at, name, settings, "", traits{}, "reprise", "webhook")
	for _, part := range []struct{ field, input, source string }{{"body", protocol.InputBody, webhook.Body}, {"path", protocol.InputPath, webhook.Path}} {
		if part.source != "" {
			compiled := c.expression(at.child("webhook", part.field), part.source, sees)
			step.With = append(step.With, Binding{Name: part.input, Expr: cmp.Or(compiled, &expr.Expr{})})
		}
	}
	return step
}
