package gitguard

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/gcfg/v2"
)

// entry is one setting of a configuration file. Its section and key are in lower case.
type entry struct{ section, subsection, key, value string }

// pattern returns the entry's name with * for its subsection, which in some sections holds a URL.
func (e entry) pattern() string {
	if e.subsection == "" {
		return e.section + "." + e.key
	}
	return e.section + ".*." + e.key
}

// parseConfig returns the entries before the first error too.
func parseConfig(text []byte) (entries []entry, _ error) {
	err := gcfg.ReadWithCallback(bytes.NewReader(text), func(section, subsection, key, value string, noValue bool) error {
		if noValue {
			value = "true"
		}
		if key != "" {
			entries = append(entries, entry{strings.ToLower(section), subsection, strings.ToLower(key), value})
		}
		return nil
	})
	return entries, err
}

var escaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)

// formatConfig quotes everything, so git reads just these entries even where gcfg misread a file.
func formatConfig(entries []entry) []byte {
	var text bytes.Buffer
	var previous entry
	for _, e := range entries {
		switch {
		case e.section == previous.section && e.subsection == previous.subsection:
		case e.subsection == "":
			fmt.Fprintf(&text, "[%s]\n", e.section)
		default:
			fmt.Fprintf(&text, "[%s \"%s\"]\n", e.section, escaper.Replace(e.subsection))
		}
		fmt.Fprintf(&text, "\t%s = \"%s\"\n", e.key, escaper.Replace(e.value))
		previous = e
	}
	return text.Bytes()
}

// replaceConfig writes a configuration file anew, with only what is safe in it.
func (g *Guard) replaceConfig(gitDir, name string) error {
	path := filepath.Join(gitDir, name)
	original, syntaxErr := parseConfig(readSmall(path))
	putBack, err := g.take(path)
	if isAbsent(err) {
		putBack = func() error { return nil }
	} else if err != nil {
		return err
	}
	safe := safeConfig(original, g.url, path == filepath.Join(g.root, ".git", "config"))
	if err != nil && len(safe) == 0 {
		return nil
	}
	g.noteDropped(path, without(original, safe), syntaxErr)

	g.taken = append(g.taken, takenFile{path, putBack, &safeCopy{g.relative(path), original, safe}})
	return os.WriteFile(path, formatConfig(safe), 0o644)
}

// safeCopy is a configuration file that holds the safe ones of its original entries.
type safeCopy struct {
	name           string
	original, safe []entry
}

// merge returns the original configuration with the edits that the command has made to the copy, if it has made any.
func (c *safeCopy) merge(current []byte) (merged []byte, edited bool, _ error) {
	if bytes.Equal(current, formatConfig(c.safe)) {
		return nil, false, nil
	}
	changed, err := parseConfig(current)
	if err != nil {
		return nil, true, fmt.Errorf("%s: %w", c.name, err)
	}
	return formatConfig(append(without(c.original, without(c.safe, changed)), without(changed, c.safe)...)), true, nil
}

func (g *Guard) noteDropped(path string, dropped []entry, syntaxErr error) {
	var names []string
	for _, e := range dropped {
		// Git gives each submodule a core.worktree, and finds the same folder without it.
		if name := e.pattern(); name != "core.worktree" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if syntaxErr != nil {
		names = append(names, "all that follows a syntax error")
	}
	for _, name := range names {
		g.Disabled = append(g.Disabled, name+" in "+g.relative(path))
	}
}

// without returns the entries that are not among others.
func without(entries, others []entry) []entry {
	excluded := make(map[entry]bool, len(others))
	for _, e := range others {
		excluded[e] = true
	}
	return slices.DeleteFunc(slices.Clone(entries), func(e entry) bool { return excluded[e] })
}
