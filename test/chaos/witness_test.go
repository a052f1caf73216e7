//go:build e2e

package chaos

import (
	_ "embed"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	. "github.com/onsi/gomega"
)

//go:embed testdata/step.sh
var stepScript []byte

// witness is a folder of the node, where the steps themselves append what they do to one log.
type witness struct{ dir string }

// execution is one real start of a step's command.
type execution struct {
	id, run, task, pod, address string
	// saw holds the executions whose traces were in its files when it began.
	saw []string
	// first and last are the numbers of its lines in the log.
	first, last        int
	affected, finished bool
	// sum is the SHA-256 of the file that it made.
	sum string
}

func newWitness(dir string) *witness {
	Expect(os.MkdirAll(filepath.Join(dir, "alive"), 0o755)).To(Succeed())
	Expect(os.WriteFile(filepath.Join(dir, "step.sh"), stepScript, 0o644)).To(Succeed())
	Expect(os.WriteFile(filepath.Join(dir, "log"), nil, 0o644)).To(Succeed())
	return &witness{dir}
}

// executions returns all so far, in the order of their starts.
func (w *witness) executions() []*execution {
	log, err := os.ReadFile(filepath.Join(w.dir, "log"))
	if err != nil {
		panic(err)
	}
	var all []*execution
	byID := map[string]*execution{}
	lines := strings.Split(string(log), "\n")
	for number, line := range lines[:len(lines)-1] {
		fields := strings.Fields(line)
		id, details := fields[0], fields[2:]
		switch fields[1] {
		case "start":
			byID[id] = &execution{id: id, run: details[0], task: details[1], pod: details[2], address: details[3], saw: details[4:], first: number}
			all = append(all, byID[id])
		case "effect":
			byID[id].affected = true
		case "finish":
			byID[id].finished, byID[id].sum = true, strings.Join(details, "")
		}
		byID[id].last = number
	}
	return all
}

func (w *witness) of(run string) []*execution {
	return slices.DeleteFunc(w.executions(), func(e *execution) bool { return e.run != run })
}

// alive reports whether a process of the execution still exists.
func (w *witness) alive(e *execution) bool {
	pipe, err := os.OpenFile(filepath.Join(w.dir, "alive", e.id), os.O_WRONLY|syscall.O_NONBLOCK, 0)
	return err == nil && pipe.Close() == nil
}

func (w *witness) living() []*execution {
	return slices.DeleteFunc(w.executions(), func(e *execution) bool { return e.finished || !w.alive(e) })
}
