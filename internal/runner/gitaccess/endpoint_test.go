package gitaccess

import "testing"

func TestEndpointOf(t *testing.T) {
	for location, want := range map[string]endpoint{
		"https://Git.Example/a.git":      {"https", "git.example", "443"},
		"http://me@git.example:81/a.git": {"http", "git.example", "81"},
		"ssh://git@[::1]:2222/a.git":     {"ssh", "::1", "2222"},
		"git@git.example:team/a.git":     {"ssh", "git.example", "22"},
		"git.example:/srv/a.git":         {"ssh", "git.example", "22"},
		"git://git.example/a.git":        {"git", "git.example", "9418"},
		"file:///srv/a.git":              local,
		"/srv/a:b.git":                   local,
		"":                               {},
		"a.git":                          {},
		"ftp://git.example/a.git":        {},
		"hg::https://git.example/a":      {},
		"git@-v:a.git":                   {},
		"ssh://-v/a.git":                 {},
		"https://me:word@git.example/a":  {},
		"https://git.example/a\nb":       {},
	} {
		if got, err := endpointOf(location); got != want || (err != nil) != (want == endpoint{}) {
			t.Errorf("%q gives %v, %v; want %v", location, got, err, want)
		}
	}
}
