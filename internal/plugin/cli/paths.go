package cli

import (
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/core/taskpath"
	"github.com/reprise-dev/reprise/internal/plugin/view"
)

// paths is the value of a flag that takes paths, several at once with commas between them. A key may hold commas too.
type paths []string

func (*paths) String() string { return "" }

func (*paths) Type() string { return "STEP" }

func (p *paths) Set(text string) error {
	for more := true; more; {
		var path string
		path, text, more = cutPath(text, ',')
		*p = append(*p, path)
	}
	return nil
}

// cutPath cuts text at the first separator that is not inside a key.
func cutPath(text string, separator byte) (path, rest string, found bool) {
	for i := range len(text) {
		if text[i] != separator {
			continue
		}
		if _, err := taskpath.Parse(text[:i]); err == nil || i == 0 {
			return text[:i], text[i+1:], true
		}
	}
	return text, "", false
}

// selectPath makes a task that of a path. Its item is named there, or by --item.
func selectPath(task *record.TaskID, path string) error {
	named := view.TaskNamed(path)
	if task.Step = named.Step; named.Item == "" {
		return nil
	} else if task.Item != "" {
		return view.BadRequest("%s names an item, so leave out --item", path)
	}
	task.Item = named.Item
	return nil
}
