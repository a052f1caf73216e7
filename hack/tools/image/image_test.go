package main

import (
	"archive/tar"
	"io"
	"log"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/layout"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
)

var architectures = []string{"amd64", "arm64"}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// programs returns the arguments for one program per architecture, which holds that architecture's name.
func programs(t *testing.T) (arguments []string) {
	for _, arch := range architectures {
		folder := t.TempDir()
		check(t, os.WriteFile(filepath.Join(folder, "manager"), []byte(arch), 0o600))
		arguments = append(arguments, "-folder", arch+"="+folder)
	}
	return append(arguments, "-runner", "manager", "manager")
}

func expectPrograms(t *testing.T, index v1.ImageIndex) {
	t.Helper()
	manifest, err := index.IndexManifest()
	check(t, err)
	if len(manifest.Manifests) != len(architectures) {
		t.Fatalf("the index has %d images", len(manifest.Manifests))
	}
	for i, entry := range manifest.Manifests {
		image, err := index.Image(entry.Digest)
		check(t, err)
		files := mutate.Extract(image)
		defer files.Close()
		archive := tar.NewReader(files)
		header, err := archive.Next()
		check(t, err)
		program, err := io.ReadAll(archive)
		check(t, err)
		if arch := architectures[i]; entry.Platform.String() != "linux/"+arch || header.Name != "bin/manager" || string(program) != arch {
			t.Errorf("the image for %s is marked %s, and its %s holds %q", arch, entry.Platform, header.Name, program)
		}
		link, err := archive.Next()
		if check(t, err); link.Name != "runner/manager" || link.Linkname != "bin/manager" {
			t.Errorf("%s links to %q", link.Name, link.Linkname)
		}
	}
}

func TestPush(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("DOCKER_CONFIG", t.TempDir())
	server := httptest.NewServer(registry.New(registry.Logger(log.New(io.Discard, "", 0))))
	defer server.Close()
	tag, err := name.NewTag(server.Listener.Addr().String() + "/team/reprise:1.2.3")
	check(t, err)
	check(t, run(append([]string{"-name", tag.String(), "-push"}, programs(t)...)))
	index, err := remote.Index(tag)
	check(t, err)
	expectPrograms(t, index)
}

func TestArchiveOfSeveralArchitectures(t *testing.T) {
	folder := t.TempDir()
	archive := filepath.Join(folder, "image.tar")
	check(t, run(append([]string{"-name", "example.com/reprise:1.2.3", "-output", archive}, programs(t)...)))
	check(t, exec.Command("tar", "-C", folder, "-xf", archive).Run())
	outer, err := layout.ImageIndexFromPath(folder)
	check(t, err)
	manifest, err := outer.IndexManifest()
	check(t, err)
	if got := manifest.Manifests[0].Annotations["io.containerd.image.name"]; got != "example.com/reprise:1.2.3" {
		t.Errorf("the image is named %q", got)
	}
	index, err := outer.ImageIndex(manifest.Manifests[0].Digest)
	check(t, err)
	expectPrograms(t, index)
}
