package runner

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"syscall"

	"golang.org/x/sync/errgroup"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/protocol"
)

const (
	parallelUploads = 8
	maxFileName     = 255
)

// readOutputs returns the outputs in dir that fit the limits, and the first way in which the
// folder breaks a limit or the contract.
func readOutputs(dir string, declared []protocol.Output) (map[string][]byte, error) {
	names, problem := outputNames(dir, declared)
	if len(names) > protocol.MaxOutputs {
		problem = fmt.Errorf("there are %d outputs, and at most %d are allowed", len(names), protocol.MaxOutputs)
		names = names[:protocol.MaxOutputs]
	}
	written, room := map[string][]byte{}, protocol.MaxOutputsSize
	for _, name := range names {
		value, err := readOutput(filepath.Join(dir, name), min(room, protocol.MaxOutputSize))
		if err != nil {
			problem = cmp.Or(problem, fmt.Errorf("output %q %w", name, err))
			continue
		}
		written[name] = value
		room -= len(value)
	}
	return written, cmp.Or(problem, protocol.CheckOutputs(declared, written))
}

// outputNames lists the regular files in dir, with the declared ones first in line for the limits.
func outputNames(dir string, declared []protocol.Output) ([]string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("the outputs cannot be read: %w", err)
	}
	var wanted, others []string
	var problem error
	for _, entry := range entries {
		isDeclared := slices.ContainsFunc(declared, func(o protocol.Output) bool { return o.Name == entry.Name() })
		switch isRegular := entry.Type().IsRegular(); {
		case isDeclared && isRegular:
			wanted = append(wanted, entry.Name())
		case isDeclared:
			problem = fmt.Errorf("output %q is not a regular file", entry.Name())
		case isRegular:
			others = append(others, entry.Name())
		}
	}
	return append(wanted, others...), problem
}

func readOutput(path string, limit int) ([]byte, error) {
	data, err := readAtMost(path, limit+len("\n"))
	if data = bytes.TrimSuffix(data, []byte("\n")); errors.Is(err, errTooLarge) || len(data) > limit {
		return nil, fmt.Errorf("is too large: one may have %d MiB, and all together %d MiB",
			protocol.MaxOutputSize>>20, protocol.MaxOutputsSize>>20)
	} else if err != nil {
		return nil, fmt.Errorf("cannot be read: %w", err)
	}
	return data, nil
}

var errTooLarge = errors.New("the file is too large")

// readAtMost reads a file that a step has left, which may be a link or a pipe in place of one.
func readAtMost(path string, limit int) ([]byte, error) {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NOFOLLOW|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, int64(limit)+1))
	if len(data) > limit {
		return nil, errTooLarge
	}
	return data, err
}

// storeOutputs returns the outputs that could be stored, even with an error.
func (a *attempt) storeOutputs(ctx context.Context, written map[string][]byte) (map[string]content.Value, error) {
	secrets := a.secrets.Current()
	stored := make(map[string]content.Value, len(written))
	var mu sync.Mutex
	var uploads errgroup.Group
	uploads.SetLimit(parallelUploads)
	for name, data := range written {
		// A declared name is in the spec for all to see, and expressions depend on it.
		if !slices.ContainsFunc(a.assignment.Outputs, func(o protocol.Output) bool { return o.Name == name }) {
			name = maskAndTruncate(a.secrets, name, maxFileName)
		}
		uploads.Go(func() error {
			spans := secrets.Find(data, protocol.MaxSecretSpans)
			value, err := content.NewValue(ctx, a.gateway, data, len(spans) > 0)
			if err != nil {
				return err
			}
			value.SecretAt = content.NewSpans(spans)
			mu.Lock()
			defer mu.Unlock()
			stored[name] = value
			return nil
		})
	}
	return stored, uploads.Wait()
}
