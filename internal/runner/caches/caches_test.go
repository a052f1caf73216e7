package caches_test

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/tree/treetest"
	"github.com/reprise-dev/reprise/internal/protocol"
	"github.com/reprise-dev/reprise/internal/runner/caches"
)

// gateway keeps the latest entry of one cache.
type gateway struct {
	content.Memory
	latest content.Ref
	fault  error
	// saving is closed to let saves end.
	saving chan struct{}
}

func (g *gateway) PutAs(ctx context.Context, _ content.Ref, data []byte) error {
	_, err := g.Put(ctx, data)
	return err
}

func (g *gateway) Find(context.Context, protocol.CacheQuery) (match protocol.CacheMatch, _ error) {
	if !g.latest.IsZero() {
		match.Entries = []protocol.CacheEntry{{Files: g.latest, Exact: true}}
	}
	return match, g.fault
}

func (g *gateway) Save(_ context.Context, tree protocol.CacheTree) (content.Digest, error) {
	<-g.saving
	g.latest = tree.Files
	return tree.Files.Digest, nil
}

// pod runs attempts that have one cache, in a workspace that it does not reset.
type pod struct {
	*WithT
	ctx       context.Context
	gateway   *gateway
	folders   *caches.Folders
	workspace string
}

func newPod(t *testing.T) *pod {
	p := &pod{WithT: NewWithT(t), ctx: t.Context(), gateway: &gateway{saving: make(chan struct{})}, workspace: t.TempDir()}
	close(p.gateway.saving)
	p.folders = &caches.Folders{Root: t.TempDir(), Blobs: p.gateway, Gateway: func(protocol.AttemptID, string) caches.Gateway { return p.gateway }}
	return p
}

func (p *pod) sh(script string) string {
	command := exec.Command("sh", "-ec", script)
	command.Dir = p.workspace
	output, err := command.CombinedOutput()
	p.Expect(err).NotTo(HaveOccurred(), string(output))
	return strings.Join(strings.Fields(string(output)), " ")
}

func (p *pod) begin(path string) *caches.Set {
	set := p.folders.Restore(p.ctx, &protocol.Assignment{Caches: []protocol.Cache{{Name: "c", Path: path}}})
	set.Place(caches.Site{Workspace: p.workspace, Claim: func(string) error { return nil }})
	return set
}

// attempt returns what a script printed, and what became of its cache.
func (p *pod) attempt(path, script string, succeeds bool) (string, protocol.CacheUse) {
	set := p.begin(path)
	output := p.sh(script)
	use := set.TakeBack(succeeds)[0]
	set.Save(p.ctx)
	return output, use
}

func (p *pod) sees(succeeds bool, then string) string {
	output, _ := p.attempt("c", "cat c/* 2>/dev/null || :; "+then, succeeds)
	return output
}

func TestAStepFindsTheEntryWhateverHappenedInThePod(t *testing.T) {
	p := newPod(t)
	p.Expect(p.sees(true, "echo one > c/a")).To(BeEmpty())
	p.Expect(p.sees(false, "echo failed > c/a")).To(Equal("one"))
	p.Expect(p.sees(true, "")).To(Equal("one"))
	p.Expect(p.folders.Restore(p.ctx, &protocol.Assignment{})).To(BeNil())
	p.Expect(os.WriteFile(filepath.Join(p.folders.Root, "c", "a"), []byte("two"), 0o600)).To(Succeed())
	p.Expect(p.sees(true, "rm -r c")).To(Equal("one"))
	p.Expect(p.sees(true, "chmod 500 c")).To(Equal("one"))
	_, use := p.attempt("c", "rm c/a", true)
	p.Expect(use.Saving).To(BeFalse(), "an empty folder is saved")
	p.gateway.fault = errors.New("the store is down")
	output, use := p.attempt("c", "ls c", false)
	p.Expect(output).To(BeEmpty())
	p.Expect(use).To(And(HaveField("Outcome", protocol.CacheMiss), HaveField("Message", "the store is down")))
}

func TestAStepWaitsForTheSaveOfItsFolder(t *testing.T) {
	p := newPod(t)
	p.gateway.saving = make(chan struct{})
	first := p.begin("c")
	p.sh("echo one > c/a")
	first.TakeBack(true)
	go first.Save(p.ctx)
	p.Expect(p.folders.Restore(p.ctx, &protocol.Assignment{})).To(BeNil())
	seen := make(chan string)
	go func() { seen <- p.sees(true, "echo two > c/b") }()
	close(p.gateway.saving)
	p.Expect(<-seen).To(Equal("one"))
	p.Expect(treetest.Files(p.ctx, p.gateway, p.gateway.latest)).To(Equal(map[string]string{"a": "one\n", "b": "two\n"}))
}

func TestAFolderLeavesNoTraceAtItsPath(t *testing.T) {
	const look = `find . -mindepth 1 -exec ls -ld {} + | sort`
	for name, c := range map[string]struct {
		setup, path string
		outcome     protocol.CacheOutcome
	}{
		"missing parents": {"mkdir -m 750 web", "web/deep/down", protocol.CacheMiss},
		"an empty folder": {"mkdir -m 750 web", "web", protocol.CacheMiss},
		"a linked parent": {"mkdir web; ln -s web link", "link/cache", protocol.CacheMiss},
		"files":           {"mkdir web; touch web/own", "web", protocol.CacheUnused},
		"a file":          {"touch web", "web", protocol.CacheUnused},
		"below a file":    {"touch web", "web/cache", protocol.CacheUnused},
	} {
		t.Run(name, func(t *testing.T) {
			p := newPod(t)
			before := p.sh(c.setup + "; touch -t 200001010000 web; " + look)
			script := "true"
			if c.outcome == protocol.CacheMiss {
				script = "touch " + c.path + "/x"
			}
			_, use := p.attempt(c.path, script, true)
			p.Expect(use).To(And(HaveField("Outcome", c.outcome), HaveField("Saving", c.outcome == protocol.CacheMiss)))
			p.Expect(p.sh(look)).To(Equal(before))
		})
	}
}
