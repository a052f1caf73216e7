package graph

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// A helper task is work for the run that is none of its steps: reading or syncing an anchor, delivering
// a hook, purging a branch. Each is a Step outside the graph's order.

const (
	// HelperPrefix starts the name of an anchor or a hook, which no step's name can.
	HelperPrefix = "@"
	// OutputsName stands for the run's outputs in a pause that is about them.
	OutputsName = HelperPrefix + "outputs"
	// CheckoutName is the name of the step that spec.git puts before all others.
	CheckoutName = "git-checkout"
	gitName      = "git"

	defaultHelperTimeout = "10m"
	defaultHookAttempts  = 10
)

// These stand for images that the installation chooses.
const (
	RunnerImage = "@runner"
	GitImage    = "@git"
)

// The inputs that a hook's script gets.
const (
	InputEvent     = "EVENT"
	InputEventType = "EVENT_TYPE"
)

// Anchor is a value in the outside world. Sync is nil if nothing brings the files up to date.
type Anchor struct {
	Read, Sync *Step
	// Git says that it is the head of the run's branch.
	Git bool
	// AcceptsDrift says that its drift is accepted without a person.
	AcceptsDrift bool
}

// ReadBefore reports whether the anchor is compared before a step goes on. The run's history tells its own pushes
// from those of others, so the git anchor is compared only if its drift is accepted.
func (a *Anchor) ReadBefore(step *Step) bool {
	return (step.Effect && !a.Git) || (a.AcceptsDrift && (step.Effect || step.Ask != nil))
}

// Hook is a listener to the run's events.
type Hook struct {
	*Step
	Events   []v1alpha1.HookEvent
	Required bool
	Webhook  bool
	// ReadsGit says that its expressions need the checkout.
	ReadsGit bool
}

// Anchor returns the anchor whose helper tasks have that name, or nil.
func (g *Graph) Anchor(name string) *Anchor {
	if g == nil {
		return nil
	}
	return find(g.Anchors, func(anchor *Anchor) bool { return anchor.Read.Name == name })
}

// Hook returns the hook of that name, prefix included, or nil.
func (g *Graph) Hook(name string) *Hook {
	if g == nil {
		return nil
	}
	return find(g.Hooks, func(hook *Hook) bool { return hook.Name == name })
}

func find[T any](all []*T, matches func(*T) bool) *T {
	if i := slices.IndexFunc(all, matches); i >= 0 {
		return all[i]
	}
	return nil
}

// helper returns a step that runs a script with the defaults of steps, or else a command of the
// runner's own with only those that decide whether its pod is admitted and can get out.
func (c *compiler) helper(at place, name string, spec v1alpha1.HelperSettings, text string, traits traits, command ...string) *Step {
	defaults := *cmp.Or(c.pipeline.Defaults, &v1alpha1.Settings{})
	pod := *cmp.Or(defaults.Pod, &v1alpha1.Pod{})
	pod.InitContainers, pod.Sidecars, defaults.Pod = nil, nil, &pod
	defaults.Timeout, defaults.Retry, defaults.PauseOn, defaults.Requires = "", nil, nil, nil
	defaults.LongStep = v1alpha1.LongStep{}
	if spec.Image != "" {
		defaults.Entrypoint = "" // it is about the image of the defaults
	}
	if spec.Image == RunnerImage {
		pod.Workspace = nil // a webhook has no files
	}
	if command != nil {
		pod.Volumes, pod.ResourceClaims, pod.ServiceAccountName, pod.AutomountServiceAccountToken = nil, nil, "", nil
		defaults = v1alpha1.Settings{
			SecurityContext: defaults.SecurityContext, Pod: &pod,
			Env: slices.DeleteFunc(slices.Clone(defaults.Env), func(v corev1.EnvVar) bool { return !strings.HasSuffix(strings.ToUpper(v.Name), "_PROXY") }),
		}
	}
	own := &v1alpha1.Settings{Image: spec.Image, Env: spec.Env, EnvFrom: spec.EnvFrom, Resources: spec.Resources, Timeout: spec.Timeout}
	if name != CheckoutName {
		own.Timeout = cmp.Or(own.Timeout, defaultHelperTimeout)
	}
	settings := settingsOf(at, own, &defaults, traits)
	settings.Shape.FallbackResources = fallbackResources(settings.Shape.Container.Resources, c.resources)
	step := &Step{Name: name, LocalName: name, Scope: c.graph.Scope, Script: script(text), Command: command, Settings: settings}
	step.Definition = step
	return step
}

// helperName claims a name among the anchors and hooks.
func (c *compiler) helperName(at place, name string) string {
	name = HelperPrefix + name
	if c.graph.Anchor(name) != nil || c.graph.Hook(name) != nil || (name == OutputsName && c.pipeline.Outputs != nil) {
		at.child("name").report("an anchor, a hook, spec.git or spec.outputs has this name already")
	}
	return name
}

// compileGit sets up the checkout, and the anchor on its branch.
func (c *compiler) compileGit() {
	spec, at := c.pipeline.Git, c.root.child("git")
	if spec == nil {
		return
	}
	git := &protocol.Git{
		URL: strings.TrimSpace(spec.URL), Branch: spec.Branch, Base: spec.Base, Revision: spec.Revision,
		Depth: int(spec.Depth), Submodules: spec.Submodules,
	}
	if git.URL == "" {
		at.child("url").report("a repository needs a URL, here or in set")
	}
	if address, err := url.Parse(git.URL); err == nil && address.User != nil && strings.HasPrefix(address.Scheme, "http") {
		// A name that comes with no Secret is of use only if it is a token.
		if _, hasPassword := address.User.Password(); hasPassword || spec.SecretRef == nil {
			at.child("url").report("a password or a token here would be saved with the workspace; put it in a Secret and name that in secretRef")
		}
	}
	settings := spec.HelperSettings
	settings.Image = cmp.Or(settings.Image, GitImage)
	command := func(at place, name, subcommand string) *Step {
		return c.helper(at, name, settings, "", traits{GitSecret: c.gitSecret()}, "reprise", "git", subcommand)
	}
	checkout := command(at, CheckoutName, protocol.GitCheckout)
	checkout.Index, checkout.Fault = len(c.pipeline.Steps), v1alpha1.ReasonEnvironmentFault
	checkout.parts = appendPart(nil, "spec.git", git)
	c.graph.Git, c.graph.Checkout, c.names[CheckoutName] = git, checkout, true

	at.problems = new(Problems) // they are the checkout's, and have been reported
	c.graph.Purge = command(at, HelperPrefix+gitName, protocol.GitPurge)
	if git.Revision == "" {
		c.graph.Anchors = append(c.graph.Anchors, &Anchor{
			Read: command(at, HelperPrefix+gitName, protocol.GitHead), Sync: command(at, HelperPrefix+gitName, protocol.GitSync), Git: true,
			AcceptsDrift: spec.OnDrift == v1alpha1.DriftAccept,
		})
	}
}

func (c *compiler) gitSecret() string {
	if git := c.pipeline.Git; git != nil && git.SecretRef != nil {
		return git.SecretRef.Name
	}
	return ""
}

func (c *compiler) compileAnchors() {
	for i, spec := range c.pipeline.Anchors {
		at := c.root.child("anchors").index(i)
		anchor := &Anchor{Read: c.helper(at, c.helperName(at, spec.Name), spec.HelperSettings, spec.Read, traits{})}
		if anchor.AcceptsDrift = spec.OnDrift == v1alpha1.DriftAccept; spec.Sync != "" {
			anchor.Sync = &Step{Name: anchor.Read.Name, Script: script(spec.Sync), Settings: anchor.Read.Settings}
		}
		c.graph.Anchors = append(c.graph.Anchors, anchor)
	}
}
