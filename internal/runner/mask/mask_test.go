package mask

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestHide(t *testing.T) {
	for name, c := range map[string]struct {
		secrets    []string
		text, want string
	}{
		"no secrets":             {nil, "plain", "plain"},
		"every occurrence":       {[]string{"hunter2"}, "a hunter2 b hunter2", "a *** b ***"},
		"without its newline":    {[]string{"hunter2\n"}, "[hunter2]", "[***]"},
		"with its newline":       {[]string{"hunter2\n"}, "hunter2\nnext", "***\nnext"},
		"one line of many":       {[]string{"first\r\n  second\r\n"}, "the second.", "the ***."},
		"overlapping":            {[]string{"abcdef", "defghi"}, "<abcdefghi>", "<***>"},
		"one inside another":     {[]string{"bcde", "abcdef"}, "abcdex abcdef", "a***x ***"},
		"too short":              {[]string{"yes", ""}, "yes", "yes"},
		"short lines alone":      {[]string{"{\nsecret\n}"}, "{}", "{}"},
		"short lines in a whole": {[]string{"a\nb\nc\n"}, "<a\nb\nc>", "<***>"},
		"only a start":           {[]string{"hunter2"}, "hunt", "hunt"},
	} {
		t.Run(name, func(t *testing.T) {
			set := NewSet(c.secrets...)
			if got := set.Hide(c.text); got != c.want {
				t.Errorf("Hide(%q) = %q, want %q", c.text, got, c.want)
			}
			if got := set.Contains([]byte(c.text)); got != (c.text != c.want) {
				t.Errorf("Contains(%q) = %v", c.text, got)
			}
		})
	}
}

// hideNaively tries every pattern at every place.
func hideNaively(patterns []string, text string) string {
	hidden := make([]bool, len(text))
	for at := range len(text) {
		for _, pattern := range patterns {
			if strings.HasPrefix(text[at:], pattern) {
				for i := range len(pattern) {
					hidden[at+i] = true
				}
			}
		}
	}
	var out strings.Builder
	for i := range len(text) {
		if !hidden[i] {
			out.WriteByte(text[i])
		} else if i == 0 || !hidden[i-1] {
			out.WriteString(Marker)
		}
	}
	return out.String()
}

// undecided is the length of the longest ending of text that is an unfinished pattern.
func undecided(patterns []string, text string) int {
	for at := range len(text) {
		for _, pattern := range patterns {
			if len(pattern) > len(text)-at && strings.HasPrefix(pattern, text[at:]) {
				return len(text) - at
			}
		}
	}
	return 0
}

func TestWriterIgnoresChunkBoundaries(t *testing.T) {
	// So few letters make overlaps and false starts common.
	words := rapid.StringOfN(rapid.RuneFrom([]rune("aabb\n")), 0, 10, -1)
	rapid.Check(t, func(t *rapid.T) {
		secrets := rapid.SliceOfN(words, 1, 4).Draw(t, "secrets")
		text := strings.Join(rapid.SliceOf(rapid.OneOf(words, rapid.SampledFrom(secrets))).Draw(t, "text"), "")
		var wanted []string
		for _, secret := range secrets {
			wanted = append(wanted, patterns(secret)...)
		}

		var out bytes.Buffer
		set := NewSet(secrets...)
		w := NewWriter(&out, func() *Set { return set })
		for at := 0; at < len(text); {
			end := rapid.IntRange(at, min(at+12, len(text))).Draw(t, "end")
			if _, err := w.Write([]byte(text[at:end])); err != nil {
				t.Fatal(err)
			}
			if want := undecided(wanted, text[:end]); len(w.held) != want {
				t.Fatalf("after %q it holds back %d bytes, want %d", text[:end], len(w.held), want)
			}
			at = end
		}
		if err := w.Close(); err != nil {
			t.Fatal(err)
		}
		if want := hideNaively(wanted, text); out.String() != want {
			t.Fatalf("got %q, want %q", out.String(), want)
		}
	})
}

// project replaces the files of a volume as the kubelet does.
func project(t *testing.T, volume, version string, files map[string]string) {
	t.Helper()
	must := func(err error) {
		t.Helper()
		if err != nil && !os.IsExist(err) {
			t.Fatal(err)
		}
	}
	must(os.Mkdir(filepath.Join(volume, version), 0o755))
	for name, value := range files {
		must(os.WriteFile(filepath.Join(volume, version, name), []byte(value), 0o644))
		must(os.Symlink(filepath.Join("..data", name), filepath.Join(volume, name)))
	}
	must(os.Symlink(version, filepath.Join(volume, "..next")))
	must(os.Rename(filepath.Join(volume, "..next"), filepath.Join(volume, "..data")))
}

func TestSecretsFollowRotation(t *testing.T) {
	volume, late := t.TempDir(), filepath.Join(t.TempDir(), "late")
	project(t, volume, "..1", map[string]string{"key": "old-value"})
	if err := os.Symlink(".", filepath.Join(volume, "loop")); err != nil {
		t.Fatal(err)
	}
	secrets := NewSecrets([]string{"from-env"}, []string{volume, late})
	var out bytes.Buffer
	w := NewWriter(&out, secrets.Current)

	_, _ = w.Write([]byte("from-env old-"))
	project(t, volume, "..2", map[string]string{"key": "new-value"})
	if err := os.WriteFile(late, []byte("late-value"), 0o644); err != nil {
		t.Fatal(err)
	}
	_, _ = w.Write([]byte("value new-value late-value."))

	if want := "*** *** *** ***."; out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
}
