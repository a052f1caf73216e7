// Package registry reads an image's entrypoint from its registry. The runner does not link it.
package registry

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"net/http"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/remote"

	"github.com/reprise-dev/reprise/internal/protocol"
)

// patience is how long one repository has to answer one login.
const patience = 30 * time.Second

// Entrypoint reads the image that a node knows by id. It asks for that digest and never for a tag, which
// may have moved since the node pulled it. secretFolders holds mounted pull secrets.
func Entrypoint(ctx context.Context, image, id string, secretFolders []string) (protocol.Entrypoint, error) {
	places, err := placesOf(image, id)
	if err != nil {
		return protocol.Entrypoint{}, err
	}
	secrets, err := readSecrets(secretFolders)
	if err != nil {
		return protocol.Entrypoint{}, err
	}
	transport := remote.DefaultTransport.(*http.Transport).Clone() //nolint:forcetypeassert // it is the library's own
	transport.TLSClientConfig = &tls.Config{RootCAs: secrets.roots, MinVersion: tls.VersionTLS12}
	var first error
	for _, place := range places {
		for _, login := range secrets.loginsFor(place.Context()) {
			config, err := readConfig(ctx, place, login, transport)
			if err == nil {
				return protocol.Entrypoint{Command: config.Entrypoint, DefaultArgs: config.Cmd, WorkingDir: config.WorkingDir}, nil
			}
			first = cmp.Or(first, err)
		}
	}
	return protocol.Entrypoint{}, first
}

// placesOf returns the node's name for the image, and then the spec's if that differs: a webhook may
// have put a mirror in its place, or the node may have had the same image from elsewhere.
func placesOf(image, id string) ([]name.Digest, error) {
	id = strings.TrimPrefix(id, "docker-pullable://")
	// containerd makes up a repository for an archive that has no name.
	if !strings.Contains(id, "@") || strings.HasPrefix(id, "docker.io/library/import-") {
		return nil, errors.New("the image was loaded onto the node, and came from no registry")
	}
	pulled, err := name.NewDigest(id)
	if err != nil {
		return nil, err
	}
	written, err := name.ParseReference(image)
	if err != nil {
		return nil, err
	}
	return slices.CompactFunc([]name.Digest{pulled, written.Context().Digest(pulled.DigestStr())},
		func(a, b name.Digest) bool { return a.Name() == b.Name() }), nil
}

func readConfig(ctx context.Context, place name.Digest, login authn.Authenticator, transport http.RoundTripper) (v1.Config, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	// This program runs on the step's node, so its platform is the one that was pulled.
	image, err := remote.Image(place, remote.WithContext(ctx), remote.WithAuth(login), remote.WithTransport(transport),
		remote.WithPlatform(v1.Platform{OS: "linux", Architecture: runtime.GOARCH}))
	if err != nil {
		return v1.Config{}, err
	}
	file, err := image.ConfigFile()
	if err != nil {
		return v1.Config{}, err
	}
	return file.Config, nil
}
