package runner

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/reprise-dev/reprise/internal/protocol"
)

func TestHome(t *testing.T) {
	furnished := t.TempDir()
	if err := os.Mkdir(filepath.Join(furnished, ".cargo"), 0o755); err != nil {
		t.Fatal(err)
	}
	l, err := newLayout(protocol.Config{Root: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		container  string
		env        []string
		sharedHost bool
		want       string
	}{
		"the image's, with files": {container: furnished, want: furnished},
		"empty":                   {container: t.TempDir(), want: l.home.Path},
		"absent":                  {container: filepath.Join(furnished, "absent"), want: l.home.Path},
		"the root folder":         {container: "/", want: l.home.Path},
		"a person's":              {container: furnished, sharedHost: true, want: l.home.Path},
		"the step's own":          {container: furnished, env: []string{"HOME=/mine"}, want: "/mine"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Setenv("HOME", c.container)
			inherited, err := inherit(l, protocol.Config{SharedHost: c.sharedHost})
			if err != nil {
				t.Fatal(err)
			}
			if got := inherited.forStep(&protocol.Assignment{Env: c.env}, l)["HOME"]; got != c.want {
				t.Errorf("HOME is %q, want %q", got, c.want)
			}
		})
	}
}
