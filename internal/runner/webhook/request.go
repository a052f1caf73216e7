package webhook

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/reprise-dev/reprise/internal/runner/mask"
)

// minTokenLength tells the parts of a URL that may be a token from words such as "hooks".
const minTokenLength = 16

// Request is what to send. Any part of it may be secret, so errors quote none.
type Request struct {
	// Method is POST if it is empty.
	Method string
	URL    string
	// Path is appended to the URL's path, and may have a query.
	Path           string
	IdempotencyKey string
	// Headers replace earlier ones of their name.
	Headers []Header
	Body    []byte
}

// Header is a Line of the form "Name: value", and a Secret that is appended to it.
type Header struct{ Line, Secret string }

func (r Request) build(ctx context.Context) (*http.Request, error) {
	target, err := r.target()
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, cmp.Or(r.Method, http.MethodPost), target.String(), bytes.NewReader(r.Body))
	if err != nil {
		return nil, errors.New("the method is not valid")
	}
	request.Header.Set("User-Agent", "reprise")
	if r.IdempotencyKey != "" {
		request.Header.Set("Idempotency-Key", r.IdempotencyKey)
	}
	if target.User != nil {
		password, _ := target.User.Password()
		request.SetBasicAuth(target.User.Username(), password)
	}
	for i, header := range r.Headers {
		name, value, ok := strings.Cut(header.Line, ":")
		if !ok {
			return nil, fmt.Errorf("header %d is not of the form \"Name: value\"", i)
		}
		request.Header.Set(strings.TrimSpace(name), strings.TrimSpace(value+strings.TrimSpace(header.Secret)))
	}
	request.Host = cmp.Or(request.Header.Get("Host"), request.Host)
	return request, nil
}

// target joins the URL and the path. A path is built from what steps put out, so it can lead
// neither to another host nor above the URL.
func (r Request) target() (*url.URL, error) {
	target, err := url.Parse(strings.TrimSpace(r.URL))
	if err != nil || target.Scheme != "http" && target.Scheme != "https" || target.Host == "" {
		return nil, errors.New("the URL is not a valid http or https URL")
	}
	path, query, _ := strings.Cut(strings.TrimSpace(r.Path), "?")
	if path != "" {
		base := cmp.Or(target.EscapedPath(), "/")
		if strings.HasPrefix(path, "/") {
			base = strings.TrimSuffix(base, "/")
		}
		target.RawPath = base + path
		if target.Path, err = url.PathUnescape(target.RawPath); err != nil {
			return nil, errors.New("the path has a % that starts no escape")
		}
		if slices.Contains(strings.Split(target.Path, "/"), "..") {
			return nil, errors.New(`the path must not contain ".."`)
		}
	}
	if query != "" {
		target.RawQuery = strings.TrimPrefix(target.RawQuery+"&", "&") + strings.ReplaceAll(query, " ", "%20")
	}
	return target, nil
}

// secrets returns what must not be shown of a request, should the receiver repeat it.
func (r Request) secrets(sent *http.Request) *mask.Set {
	password, _ := sent.URL.User.Password()
	values := []string{password, sent.URL.Path, sent.URL.EscapedPath(), sent.URL.RawQuery}
	for _, part := range strings.FieldsFunc(sent.URL.RequestURI(), func(c rune) bool { return strings.ContainsRune("/?&=", c) }) {
		if len(part) >= minTokenLength {
			values = append(values, part)
		}
	}
	for name := range sent.Header {
		values = append(values, sent.Header.Get(name))
	}
	for _, header := range r.Headers {
		values = append(values, header.Secret)
	}
	return mask.NewSet(values...)
}
