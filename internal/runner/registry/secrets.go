package registry

import (
	"cmp"
	"crypto/x509"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
)

// pullSecrets is what a pod's pull secrets hold.
type pullSecrets struct {
	// logins maps each Secret's patterns for repositories to credentials.
	logins []map[string]authn.AuthConfig
	// roots is the public authorities, and those in any key ca.crt.
	roots *x509.CertPool
}

func readSecrets(folders []string) (*pullSecrets, error) {
	roots, err := x509.SystemCertPool()
	if err != nil {
		return nil, err
	}
	secrets := &pullSecrets{roots: roots}
	for _, folder := range folders {
		var config struct {
			Auths map[string]authn.AuthConfig `json:"auths"`
		}
		err := cmp.Or(readKey(folder, ".dockerconfigjson", &config), readKey(folder, ".dockercfg", &config.Auths))
		if err != nil {
			return nil, err
		}
		secrets.logins = append(secrets.logins, config.Auths)
		if authority, err := os.ReadFile(filepath.Join(folder, "ca.crt")); err == nil {
			roots.AppendCertsFromPEM(authority)
		}
	}
	return secrets, nil
}

func readKey(folder, key string, into any) error {
	data, err := os.ReadFile(filepath.Join(folder, key))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err == nil && json.Unmarshal(data, into) != nil:
		return errors.New("a pull secret's " + key + " is not valid") // the decoder's error could quote it
	default:
		return err
	}
}

// loginsFor returns the credentials that the kubelet would try, the most specific first, and then none.
func (s *pullSecrets) loginsFor(repository name.Repository) (logins []authn.Authenticator) {
	for _, secret := range s.logins {
		for _, pattern := range slices.Backward(slices.Sorted(maps.Keys(secret))) {
			if matches(pattern, repository) {
				logins = append(logins, authn.FromConfig(secret[pattern]))
			}
		}
	}
	return append(logins, authn.Anonymous)
}

// matches follows the kubelet's rules: * stands for one part of a host's name, and a path is a prefix.
func matches(pattern string, repository name.Repository) bool {
	host, prefix, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(pattern, "https://"), "http://"), "/")
	if version, rest, _ := strings.Cut(prefix, "/"); version == "v1" || version == "v2" {
		prefix = rest
	}
	if host == "docker.io" {
		host = name.DefaultRegistry
	}
	asPath := strings.NewReplacer(".", "/", ":", "/:", "[", "(", "]", ")").Replace
	sameHost, _ := path.Match(asPath(host), asPath(repository.RegistryStr()))
	return sameHost && strings.HasPrefix(repository.RepositoryStr(), prefix)
}
