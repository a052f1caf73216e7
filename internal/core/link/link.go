// Package link makes the addresses of the web page.
package link

import (
	"fmt"
	"net/url"
	"strings"
)

// Target is a place in the page. Only the namespace and the run are required.
type Target struct {
	Namespace, Run string
	// Path names a step or an item, and Pause is the id of a pause.
	Path, Pause string
}

// URL returns the target's address in the page that is served at base, or "" if base is.
func (t Target) URL(base string) string {
	if base == "" {
		return ""
	}
	query := url.Values{}
	for name, value := range map[string]string{"step": t.Path, "pause": t.Pause} {
		if value != "" {
			query.Set(name, value)
		}
	}
	return strings.TrimSuffix(fmt.Sprintf("%s/#/%s/%s?%s", strings.TrimSuffix(base, "/"), t.Namespace, t.Run, query.Encode()), "?")
}

// CheckBase reports why a text cannot be the address at which the page is served. An empty one is allowed.
func CheckBase(base string) error {
	address, err := url.Parse(base)
	if base != "" && (err != nil || address.Host == "" || (address.Scheme != "https" && address.Scheme != "http") || strings.ContainsAny(base, "?#")) {
		return fmt.Errorf("%q is not an address such as https://reprise.example.com", base)
	}
	return nil
}
