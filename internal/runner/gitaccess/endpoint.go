package gitaccess

import (
	"cmp"
	"errors"
	"net"
	"net/url"
	"regexp"
	"strings"
	"unicode"
)

// endpoint is a server. Credentials go only to that of the run's repository.
type endpoint struct{ scheme, host, port string }

var (
	defaultPorts = map[string]string{"https": "443", "http": "80", "ssh": "22", "git": "9418"}
	// shortSSH is the start of [user@]host:path. A second colon would name a remote helper.
	shortSSH = regexp.MustCompile(`^(?:[^@/:]+@)?(\[[0-9a-fA-F:.]+\]|[^@/:\[]+):[^:]`)
	local    = endpoint{scheme: "file"}

	errTransport = errors.New("the repository's URL must be https, http, ssh, git, file, user@host:path or an absolute path")
)

func newEndpoint(scheme, host, port string) endpoint {
	return endpoint{scheme, strings.ToLower(strings.Trim(host, "[]")), cmp.Or(port, defaultPorts[scheme])}
}

func (e endpoint) address() string { return net.JoinHostPort(e.host, e.port) }

// IsPlainURL reports whether git reaches a URL by one of its own transports, and so without a program that the URL names.
func IsPlainURL(location string) bool {
	_, err := endpointOf(location)
	return !errors.Is(err, errTransport)
}

// endpointOf reads a URL as git does. Its errors do not quote the URL, which may hold a password.
func endpointOf(location string) (endpoint, error) {
	switch {
	case strings.HasPrefix(location, "-"), strings.ContainsFunc(location, unicode.IsControl):
		return endpoint{}, errTransport
	case strings.HasPrefix(location, "/"), strings.HasPrefix(location, "file://"):
		return local, nil
	case !strings.Contains(location, "://"):
		match := shortSSH.FindStringSubmatch(location)
		if match == nil || strings.HasPrefix(match[1], "-") {
			return endpoint{}, errTransport
		}
		return newEndpoint("ssh", match[1], ""), nil
	}
	u, err := url.Parse(location)
	if err != nil || defaultPorts[u.Scheme] == "" || u.Hostname() == "" || strings.HasPrefix(u.Host, "-") {
		return endpoint{}, errTransport
	}
	if _, has := u.User.Password(); has {
		return endpoint{}, errors.New("the repository's URL holds a password, which would be saved with the workspace; put it in the Secret")
	}
	return newEndpoint(u.Scheme, u.Hostname(), u.Port()), nil
}
