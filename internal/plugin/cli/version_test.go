package cli

import "testing"

func TestTagOf(t *testing.T) {
	for image, want := range map[string]string{
		"reprise:0.2.0":                         "0.2.0",
		"example.com:5000/team/reprise":         "",
		"example.com:5000/reprise:1@sha256:abc": "1",
		"reprise@sha256:abc":                    "",
	} {
		if got := tagOf(image); got != want {
			t.Errorf("the tag of %s is %q, want %q", image, got, want)
		}
	}
}
