package registry

import (
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	. "github.com/onsi/gomega"
)

func TestTheEntrypointIsReadWithAPullSecret(t *testing.T) {
	g, images := NewWithT(t), registry.New(registry.Logger(log.New(io.Discard, "", 0)))
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != "right" {
			w.Header().Set("WWW-Authenticate", `Basic realm="images"`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		images.ServeHTTP(w, r)
	}))
	defer server.Close()
	host := server.Listener.Addr().String()
	image, err := mutate.Config(empty.Image, v1.Config{Entrypoint: []string{"/tool"}})
	g.Expect(err).NotTo(HaveOccurred())
	tag, err := name.NewTag(host + "/team/tool:1")
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(remote.Write(tag, image, remote.WithTransport(server.Client().Transport), remote.WithAuth(&authn.Basic{Username: "u", Password: "right"}))).To(Succeed())
	digest, err := image.Digest()
	g.Expect(err).NotTo(HaveOccurred())

	secret := func(key, format, password string) string {
		dir := t.TempDir()
		logins := fmt.Sprintf(`{%q: {"username": "u", "password": %q}}`, host, password)
		g.Expect(os.WriteFile(filepath.Join(dir, key), fmt.Appendf(nil, format, logins), 0o600)).To(Succeed())
		authority := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
		g.Expect(os.WriteFile(filepath.Join(dir, "ca.crt"), authority, 0o600)).To(Succeed())
		return dir
	}
	wrong, right := secret(".dockerconfigjson", `{"auths": %s}`, "wrong"), secret(".dockercfg", "%s", "right")
	for _, names := range [][2]string{{"team/tool:1", "team/tool"}, {"upstream/tool:1", "team/tool"}, {"team/tool:1", "other/name"}} {
		found, err := Entrypoint(t.Context(), host+"/"+names[0], host+"/"+names[1]+"@"+digest.String(), []string{t.TempDir(), wrong, right})
		g.Expect(err).NotTo(HaveOccurred(), "%v", names)
		g.Expect(found.Command).To(Equal([]string{"/tool"}))
	}
	_, err = Entrypoint(t.Context(), tag.String(), host+"/team/tool@"+digest.String(), []string{wrong})
	g.Expect(err).To(MatchError(ContainSubstring("401")))
	_, err = Entrypoint(t.Context(), tag.String(), digest.String(), nil)
	g.Expect(err).To(MatchError(ContainSubstring("came from no registry")))
}

func TestALoginGoesOnlyToItsOwnRegistry(t *testing.T) {
	for pair, want := range map[string]bool{
		"https://index.docker.io/v1/ busybox":          true,
		"docker.io team/tool":                          true,
		"*.images.example eu.images.example/tool":      true,
		"images.example/team images.example/team/tool": true,
		"images.example/team images.example/other":     false,
		"*.example eu.images.example/tool":             false,
		"images.example images.example:5000/tool":      false,
		"images.example images.example.test/tool":      false,
		"images.example busybox":                       false,
	} {
		pattern, text, _ := strings.Cut(pair, " ")
		repository, err := name.NewRepository(text)
		if err != nil || matches(pattern, repository) != want {
			t.Errorf("%s: want %v (error: %v)", pair, want, err)
		}
	}
}
