package mask

import (
	"slices"
	"testing"

	"github.com/reprise-dev/reprise/internal/core/content"
)

func TestFindReturnsTheSecretsInAText(t *testing.T) {
	set := NewSet("hunter2", "Bearer hunter2", "line one\nline two", "aaaa", "bbbb")
	for text, want := range map[string][]string{
		"nothing":                      nil,
		"u:hunter2@host hunter2":       {"hunter2"},
		"Bearer hunter2":               {"Bearer hunter2", "hunter2"},
		"key:\n  line one\n  line two": {"line one\n  line two"},
		"aaaa bbbb":                    {"aaaa", "bbbb"},
		"aaaa, bbbb, hunter2.":         {"aaaa", "bbbb, hunter2"},
	} {
		var got []string
		if spans := set.Find([]byte(text), 2); len(spans) > 0 {
			got = content.NewSpans(spans).Of([]byte(text))
		}
		if !slices.Equal(got, want) {
			t.Errorf("in %q: got %q, want %q", text, got, want)
		}
	}
}
