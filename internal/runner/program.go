package runner

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// strictPrefix asks for pipefail from a shell that may not know it. It shares the script's first
// line, so that the line numbers in errors stay those of the user's text.
const strictPrefix = "command set -o pipefail 2>/dev/null || :; "

// missingError names programs that the step's image does not have.
type missingError struct{ programs []string }

func (e *missingError) Error() string {
	if len(e.programs) == 1 {
		return fmt.Sprintf("the program %s is missing or not executable", e.programs[0])
	}
	return fmt.Sprintf("the programs %s are missing or not executable", strings.Join(e.programs, ", "))
}

// searchPath finds programs as the step's shell would.
type searchPath struct {
	// list is the step's PATH, and dir its working directory.
	list, dir string
}

func (s searchPath) find(name string) (string, error) {
	folders := filepath.SplitList(s.list)
	if strings.Contains(name, "/") {
		folders = []string{""}
	}
	for _, folder := range folders {
		path := filepath.Join(folder, name)
		if !filepath.IsAbs(path) {
			path = filepath.Join(s.dir, path)
		}
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && unix.Access(path, unix.X_OK) == nil {
			return path, nil
		}
	}
	return "", &missingError{programs: []string{name}}
}

func (s searchPath) has(name string) bool {
	_, err := s.find(name)
	return err == nil
}

// shell returns the shell for a script that names none, which may be missing.
func (s searchPath) shell() string {
	for _, name := range []string{"bash", "sh"} {
		if s.has(name) {
			return name
		}
	}
	return "/bin/sh"
}

// require names all of programs that cannot be found.
func (s searchPath) require(programs []string) error {
	if missing := slices.DeleteFunc(slices.Clone(programs), s.has); len(missing) > 0 {
		return &missingError{programs: missing}
	}
	return nil
}

// writeScript puts a script at path and returns the command that runs it. That is always the
// interpreter and not the file, which may lie on a noexec mount.
func writeScript(path, script string, search searchPath) ([]string, error) {
	command := interpreterOf(script)
	if len(command) == 0 {
		command = []string{search.shell()}
	}
	if len(command) == 1 {
		switch filepath.Base(command[0]) {
		case "bash":
			command = append(command, "-e", "-o", "pipefail")
		case "sh", "dash", "ash":
			command, script = append(command, "-e"), strictPrefix+script
		}
	}
	return append(command, path), os.WriteFile(path, []byte(script), 0o755)
}

// interpreterOf returns the command on a script's #! line. A plain `env NAME` becomes NAME, so that
// a missing interpreter is reported under its own name.
func interpreterOf(script string) []string {
	first, _, _ := strings.Cut(script, "\n")
	line, ok := strings.CutPrefix(first, "#!")
	if !ok {
		return nil
	}
	words := strings.Fields(line)
	if len(words) < 2 || filepath.Base(words[0]) != "env" {
		return words
	}
	if strings.HasPrefix(words[1], "-S") { // env splits the rest itself, with its own quoting
		return []string{words[0], strings.TrimSpace(line[strings.Index(line, words[0])+len(words[0]):])}
	}
	if strings.HasPrefix(words[1], "-") || strings.Contains(words[1], "=") {
		return words
	}
	return words[1:]
}
