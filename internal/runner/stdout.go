package runner

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/reprise-dev/reprise/internal/protocol"
)

func isFromStdout(output protocol.Output) bool { return output.FromStdout }

// stdoutPipe returns the named pipe on which a wrapped command's standard output arrives, if anything
// is made of that. What the entrypoint prints then goes only to the log.
func (a *attempt) stdoutPipe() string {
	if a.wrapped() && (stdoutSummaryFor(a.assignment) != nil || slices.ContainsFunc(a.assignment.Outputs, isFromStdout)) {
		return a.layout.stdout()
	}
	return ""
}

// stdoutFiles writes standard output to the files of the outputs that come from it. It keeps its first
// error to itself, so that the command and its log go on.
type stdoutFiles struct {
	files []*os.File
	size  int
	err   error
}

// openStdoutFiles returns nil if no output comes from standard output.
func openStdoutFiles(dir string, outputs []protocol.Output) *stdoutFiles {
	if !slices.ContainsFunc(outputs, isFromStdout) {
		return nil
	}
	s := &stdoutFiles{}
	for _, output := range outputs {
		if output.FromStdout {
			file, err := os.Create(filepath.Join(dir, output.Name))
			s.files, s.err = append(s.files, file), cmp.Or(s.err, err)
		}
	}
	return s
}

// Write stops just past the limit of an output, which is then reported like that of any other.
func (s *stdoutFiles) Write(p []byte) (int, error) {
	kept := p[:min(len(p), protocol.MaxOutputSize+len("\n.")-s.size)]
	s.size += len(kept)
	for _, file := range s.files {
		if s.err == nil {
			_, s.err = file.Write(kept)
		}
	}
	return len(p), nil
}

func (s *stdoutFiles) close() error {
	if s == nil {
		return nil
	}
	for _, file := range s.files {
		s.err = cmp.Or(s.err, file.Close())
	}
	if s.err != nil {
		return fmt.Errorf("standard output could not be kept: %w", explainFull(s.err))
	}
	return nil
}
