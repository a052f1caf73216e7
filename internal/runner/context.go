package runner

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// contextFile is protocol.Context with the last attempt's outputs as plain strings.
type contextFile struct {
	protocol.Context
	Last *lastAttempt `json:"last,omitempty"`
}

type lastAttempt struct {
	protocol.LastAttempt
	Outputs map[string]string `json:"outputs,omitempty"`
}

func newContextFile(ctx context.Context, given protocol.Context, blobs content.Reader) (contextFile, error) {
	file := contextFile{Context: given}
	if given.Last == nil {
		return file, nil
	}
	file.Last = &lastAttempt{LastAttempt: *given.Last, Outputs: map[string]string{}}
	for name, value := range given.Last.Outputs {
		data, err := value.Bytes(ctx, blobs)
		if err != nil {
			return contextFile{}, fmt.Errorf("the last attempt's output %q: %w", name, err)
		}
		file.Last.Outputs[name] = string(data)
	}
	return file, nil
}

// writeContext writes $REPRISE_CONTEXT. Its last member, the changed paths, has no bound and is streamed.
func (a *attempt) writeContext(ctx context.Context) error {
	given, err := newContextFile(ctx, a.assignment.Context, a.gateway)
	if err != nil {
		return err
	}
	object, err := readableJSON(given)
	if err != nil {
		return err
	}
	file, err := os.Create(a.layout.context())
	if err != nil {
		return err
	}
	defer file.Close()

	out := bufio.NewWriter(file) // it keeps its first error for Flush
	fmt.Fprintf(out, "%s,\n  \"changed\": [", bytes.TrimSuffix(object, []byte("\n}")))
	separator, end := "", "]"
	err = a.changed(ctx, func(path string) error {
		text, err := readableJSON(path)
		fmt.Fprintf(out, "%s\n    %s", separator, text)
		separator, end = ",", "\n  ]"
		return err
	})
	if err != nil {
		return fmt.Errorf("the changed paths: %w", err)
	}
	fmt.Fprintf(out, "%s\n}\n", end)
	if err := out.Flush(); err != nil {
		return err
	}
	return file.Close()
}

func readableJSON(value any) ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(value)
	return bytes.TrimSpace(text.Bytes()), err
}
