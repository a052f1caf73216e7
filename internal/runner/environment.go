package runner

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/reprise-dev/reprise/internal/protocol"
	"github.com/reprise-dev/reprise/internal/runner/control"
	"github.com/reprise-dev/reprise/internal/runner/gitaccess"
)

const (
	defaultPath = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
	// maxVariableSize is Linux's limit on NAME=value with its final NUL.
	maxVariableSize = 128 << 10
	// maxInputVariables bounds all inputs together. It is a quarter of the usual limit on a
	// program's arguments and environment, so that the step can still start programs of its own.
	maxInputVariables = 512 << 10
)

// environment is what every step inherits from the container.
type environment struct {
	variables variables
	// self is the path of the runner's program.
	self string
	// gitSecret is the folder with the credentials of the run's repository, if the pod has them.
	gitSecret string
	// readOnlyHome is the image's home, if it has files and the steps get a copy in its place.
	readOnlyHome string
}

// variables maps names to values.
type variables map[string]string

func inherit(l *layout, config protocol.Config) (environment, error) {
	self, err := os.Executable()
	if err != nil {
		return environment{}, err
	}
	v := variables{}
	v.set(os.Environ())
	delete(v, "OLDPWD")
	v["TMPDIR"] = l.tmp.Path
	e := environment{variables: v, self: self, gitSecret: config.GitSecret}
	switch home := v["HOME"]; {
	case config.SharedHost || !isUsableHome(home):
		v["HOME"] = l.home.Path
	case unix.Access(home, unix.W_OK) != nil:
		v["HOME"], e.readOnlyHome = l.home.Path, filepath.Clean(home)
	}
	return e, nil
}

// isUsableHome reports whether an image's own home is worth keeping: it may hold a tool chain.
func isUsableHome(home string) bool {
	if !filepath.IsAbs(home) || filepath.Clean(home) == "/" {
		return false
	}
	entries, _ := os.ReadDir(home)
	return len(entries) > 0
}

// forStep returns the variables of one attempt.
func (e environment) forStep(assignment *protocol.Assignment, l *layout) variables {
	v := maps.Clone(e.variables)
	if assignment.Memoize {
		delete(v, "HOSTNAME") // the pod is named after the run
	}
	v.setInputs(assignment.Inputs) // for values to refer to
	for _, pair := range assignment.Env {
		if name, value, _ := strings.Cut(pair, "="); assignment.Launch.ExpandEnv {
			pair = name + "=" + protocol.Expand(value, v)
		}
		v.set([]string{pair})
	}
	v.setInputs(assignment.Inputs) // they win over env
	maps.Copy(v, variables{
		"PATH":                          filepath.Dir(e.self) + string(filepath.ListSeparator) + cmp.Or(v["PATH"], defaultPath),
		"PWD":                           l.workingDir(assignment.Launch),
		protocol.WorkspaceVariable:      l.workspace.Path,
		protocol.OutputsVariable:        l.outputs.Path,
		protocol.InputsVariable:         l.inputs.Path,
		protocol.SummaryVariable:        l.summary(),
		"REPRISE_CONTEXT":               l.context(),
		protocol.IdempotencyKeyVariable: assignment.IdempotencyKey,
		"REPRISE_RUN":                   assignment.Context.Run,
		"REPRISE_STEP":                  assignment.Context.Step,
		"REPRISE_ITEM":                  assignment.Context.Item,
		"REPRISE_ATTEMPT":               strconv.Itoa(assignment.Context.Attempt),
		control.SocketVariable:          l.socket(),
	})
	if assignment.Memoize {
		maps.DeleteFunc(v, func(name, _ string) bool { return slices.Contains(withheldVariables, name) })
	}
	if assignment.Git != nil {
		gitaccess.Access{Git: *assignment.Git, Secret: e.gitSecret}.Export(v, e.self, l.workspace.Path)
	}
	return v
}

// set adds NAME=value pairs, except those that are meant for the runner.
func (v variables) set(pairs []string) {
	for _, pair := range pairs {
		name, value, ok := strings.Cut(pair, "=")
		if ok && name != protocol.ConfigVariable && !strings.HasPrefix(name, protocol.SecretPrefix) {
			v[name] = value
		}
	}
}

// setInputs adds the inputs that fit, smallest first. One that does not fit is unset, so that an
// inherited variable of its name is not taken for it.
func (v variables) setInputs(inputs map[string][]byte) {
	names := slices.SortedFunc(maps.Keys(inputs), func(a, b string) int {
		return cmp.Or(cmp.Compare(len(inputs[a]), len(inputs[b])), cmp.Compare(a, b))
	})
	room := maxInputVariables
	for _, name := range names {
		size := len(name) + len(inputs[name]) + len("=\x00")
		if size > min(room, maxVariableSize) || slices.Contains(inputs[name], 0) || strings.Contains(name, "=") {
			delete(v, name)
			continue
		}
		v[name] = string(inputs[name])
		room -= size
	}
}

func (v variables) pairs() []string {
	pairs := make([]string, 0, len(v))
	for _, name := range slices.Sorted(maps.Keys(v)) {
		pairs = append(pairs, name+"="+v[name])
	}
	return pairs
}

// secretValues returns the values that the container was given to mask.
func secretValues(pairs []string) []string {
	var values []string
	for _, pair := range pairs {
		if name, value, _ := strings.Cut(pair, "="); strings.HasPrefix(name, protocol.SecretPrefix) {
			values = append(values, value)
		}
	}
	return values
}
