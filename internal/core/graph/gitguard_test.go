package graph

import (
	"slices"
	"testing"

	"github.com/reprise-dev/reprise/internal/protocol"
)

func TestGitIsGuardedInEffectsSyncsAndHooks(t *testing.T) {
	g := compile(t, `
defaults: {image: i}
git: {url: "https://git.example/app"}
anchors: [{name: schema, read: x, sync: x}]
hooks: [{name: tell, events: [paused], run: x}]
steps: [{name: plain, run: x}, {name: effect, run: x, effect: true}]`)
	for step, want := range map[*Step]bool{
		g.Step("plain"): false, g.Step("effect"): true, g.Anchor("@git").Sync: true, g.Anchor("@schema").Sync: true, g.Hook("@tell").Step: true,
	} {
		if got := slices.Contains(step.Env, protocol.GuardGitVariable+"=true"); got != want {
			t.Errorf("%s is guarded: %v", step.Name, got)
		}
	}
}
