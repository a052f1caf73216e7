package main

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/reprise-dev/reprise/internal/protocol"
	"github.com/reprise-dev/reprise/test/gitserver"
)

// serveLFS gives the forge a server that also speaks the batch API of Git LFS, for the forge's token.
func (f *forge) serveLFS() {
	object := func(id string) string {
		return filepath.Join(f.outside, "app.git", "lfs", "objects", id[:2], id[2:4], id)
	}
	mux := http.NewServeMux()
	mux.Handle("/", gitserver.Handler(f.outside, forgeToken))
	mux.HandleFunc("POST /app.git/info/lfs/objects/batch", func(w http.ResponseWriter, r *http.Request) {
		var batch struct {
			Operation string `json:"operation"`
			Objects   []struct {
				ID      string                       `json:"oid"`
				Size    int64                        `json:"size"`
				Actions map[string]map[string]string `json:"actions"`
			} `json:"objects"`
		}
		if _, password, _ := r.BasicAuth(); password != forgeToken || json.NewDecoder(r.Body).Decode(&batch) != nil {
			w.Header().Set("LFS-Authenticate", `Basic realm="lfs"`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		for i, wanted := range batch.Objects {
			batch.Objects[i].Actions = map[string]map[string]string{batch.Operation: {"href": "http://" + r.Host + "/lfs/" + wanted.ID}}
		}
		w.Header().Set("Content-Type", "application/vnd.git-lfs+json")
		_ = json.NewEncoder(w).Encode(batch)
	})
	mux.HandleFunc("GET /lfs/{id}", func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, object(r.PathValue("id"))) })
	mux.HandleFunc("PUT /lfs/{id}", func(_ http.ResponseWriter, r *http.Request) {
		data, _ := io.ReadAll(r.Body) // the test reads it back
		_ = os.MkdirAll(filepath.Dir(object(r.PathValue("id"))), 0o755)
		_ = os.WriteFile(object(r.PathValue("id")), data, 0o644)
	})
	server := httptest.NewServer(mux)
	f.t.Cleanup(server.Close)
	f.spec.URL = server.URL + "/app.git"
}

func TestGitLFSIsCheckedOutSyncedAndPushed(t *testing.T) {
	if _, err := exec.LookPath("git-lfs"); err != nil {
		t.Skip("it needs git-lfs")
	}
	f := startForge(t)
	f.serveLFS()
	f.outsider(`git lfs install --local; git lfs track '*.bin'; git add .gitattributes; commit a.bin one; git push -q origin HEAD:work`)
	f.checkout()
	equal(t, "the checkout", f.step("git status -s; cat a.bin; commit b.bin mine"), "one")

	f.outsider("commit a.bin two; git push -q origin HEAD:work")
	f.follow()
	equal(t, "after a sync", f.step("git status -s; cat a.bin b.bin"), "two\nmine")

	f.succeed(protocol.Assignment{Script: "git lfs install --local; git push origin HEAD", Git: &f.spec, Files: f.tree, Env: guarded})
	equal(t, "what was pushed", f.outsider("git pull -q origin work; git cat-file blob HEAD:b.bin | head -c 7; cat b.bin"), "versionmine")
}

func TestGitLFSWithoutItsProgramIsRefusedByName(t *testing.T) {
	f := startForge(t)
	f.checkout()
	f.outsider(`echo '*.bin filter=lfs' > .gitattributes; git add .gitattributes; commit model.bin pointer; git push -q origin HEAD:work`)
	git, err := exec.LookPath("git")
	must(t, err)
	onlyGit := t.TempDir()
	must(t, os.Symlink(git, filepath.Join(onlyGit, "git")))
	checkout := f.helper(protocol.GitCheckout, nil)
	checkout.Env = []string{"PATH=" + onlyGit}
	f.fails(checkout, 1, "keeps model.bin in Git LFS, and the image has no git-lfs")
	sync := f.syncing("")
	sync.Env = slices.Concat(checkout.Env, sync.Env)
	f.fails(sync, 1, "keeps model.bin in Git LFS")

	checkout.Env = append(checkout.Env, "GIT_LFS_SKIP_SMUDGE=1")
	equal(t, "the pointer", f.files(f.succeed(checkout).Files)["model.bin"], "pointer\n")
}
