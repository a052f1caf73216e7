package cli

import (
	"path/filepath"
	"testing"
)

func TestEachItemGetsAFolderOfItsOwnInsideTheDestination(t *testing.T) {
	taken := map[string]bool{}
	for _, c := range []struct {
		keys []string
		want string
	}{
		{[]string{"s1"}, "s1"}, {[]string{"S1"}, "S1 (2)"}, {[]string{"os=linux", "1.2"}, "os=linux/1.2"},
		{[]string{".."}, "%2E%2E"}, {[]string{"."}, "%2E"}, {[]string{`../a\b`}, "..%2Fa%5Cb"},
	} {
		if got := filepath.ToSlash(folderOf(c.keys, taken)); got != c.want {
			t.Errorf("%q gives %q, want %q", c.keys, got, c.want)
		}
	}
}
