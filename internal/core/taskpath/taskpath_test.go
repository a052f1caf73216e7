package taskpath_test

import (
	"slices"
	"testing"

	"github.com/reprise-dev/reprise/internal/core/taskpath"
)

func TestParse(t *testing.T) {
	for text, want := range map[string]taskpath.Path{
		"build":             {{Name: "build"}},
		"test[linux/amd64]": {{Name: "test", Key: "linux/amd64"}},
		"test[a[0]]":        {{Name: "test", Key: "a[0]"}},
		"sample[s1]/align":  {{Name: "sample", Key: "s1"}, {Name: "align"}},
		`a["x]/y"]/b/c[2]`:  {{Name: "a", Key: "x]/y"}, {Name: "b"}, {Name: "c", Key: "2"}},
	} {
		if got, err := taskpath.Parse(text); err != nil || !slices.Equal(got, want) || got.String() != text {
			t.Errorf("%s is read as %#v, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "a/", "/a", "a//b", "a[]", "a[x", "a[x]b", "[x]", `a["x]`, `a["x"y]`} {
		if got, err := taskpath.Parse(text); err == nil {
			t.Errorf("%q is read as %#v", text, got)
		}
	}
}

func TestCovers(t *testing.T) {
	const task = "sample[s1]/align[2]"
	for outer, want := range map[string]bool{
		"sample": true, "sample[s1]": true, "sample/align": true, "sample/align[2]": true, task: true,
		"sample[s2]": false, "sample/trim": false, "sample/align[3]": false, "sam": false, task + "/deeper": false, "": false,
	} {
		if got := taskpath.Covers(outer, task); got != want {
			t.Errorf("Covers(%q) is %t", outer, got)
		}
	}
}

func FuzzAnyKeyCanBeWritten(f *testing.F) {
	f.Add("s1", `"]/`)
	f.Add("a]", "]")
	f.Fuzz(func(t *testing.T, outer, inner string) {
		want := taskpath.Path{{Name: "a", Key: outer}, {Name: "b", Key: inner}}
		if got, err := taskpath.Parse(want.String()); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s is read as %#v, %v", want, got, err)
		}
		if path, err := taskpath.Parse(outer); err == nil {
			if again, _ := taskpath.Parse(path.String()); !slices.Equal(again, path) {
				t.Errorf("%q is written as %s", outer, path)
			}
		}
	})
}
