package store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"
)

// LogPart is a stretch of a running attempt's log.
type LogPart struct {
	Offset int64
	Data   []byte
}

// PutLog stores the part of a log that starts at offset, in place of any earlier part at that offset.
func (a *Area) PutLog(ctx context.Context, attempt, offset int64, data []byte) error {
	if offset < 0 {
		return fmt.Errorf("log of attempt %d: offset %d is negative", attempt, offset)
	}
	done, err := a.Admit(ctx, int64(len(data)))
	if err != nil {
		return err
	}
	defer done()
	return a.backend.write(ctx, a.logKey(attempt, offset), bytes.NewReader(data), replace)
}

// ReadLog returns the parts that end after from, in order. Parts are taken not to overlap.
func (a *Area) ReadLog(ctx context.Context, attempt, from int64) ([]LogPart, error) {
	offsets, err := a.logOffsets(ctx, attempt)
	if err != nil {
		return nil, fmt.Errorf("log of attempt %d: %w", attempt, err)
	}
	first, exact := slices.BinarySearch(offsets, from)
	if !exact && first > 0 {
		first--
	}
	var parts []LogPart
	for _, offset := range offsets[first:] {
		data, err := readAll(ctx, a.backend, a.logKey(attempt, offset))
		if errors.Is(err, fs.ErrNotExist) {
			break // The log is being deleted.
		}
		if err != nil {
			return nil, fmt.Errorf("log of attempt %d: %w", attempt, err)
		}
		if offset+int64(len(data)) > from {
			parts = append(parts, LogPart{Offset: offset, Data: data})
		}
	}
	return parts, nil
}

// DeleteLog removes all parts of a log.
func (a *Area) DeleteLog(ctx context.Context, attempt int64) error {
	offsets, err := a.logOffsets(ctx, attempt)
	if err != nil {
		return err
	}
	keys := make([]string, len(offsets))
	for i, offset := range offsets {
		keys[i] = a.logKey(attempt, offset)
	}
	defer a.ledger.noteChange(a.folder, 0)
	return a.backend.remove(ctx, keys...)
}

func (a *Area) logOffsets(ctx context.Context, attempt int64) ([]int64, error) {
	prefix := a.logPrefix(attempt)
	objects, err := a.backend.list(ctx, prefix)
	var offsets []int64
	for _, object := range objects {
		if offset, err := strconv.ParseInt(strings.TrimPrefix(object.Key, prefix), 10, 64); err == nil {
			offsets = append(offsets, offset)
		}
	}
	slices.Sort(offsets)
	return offsets, err
}

func (a *Area) logPrefix(attempt int64) string {
	return fmt.Sprintf("%slogs/%d/", a.prefix, attempt)
}

func (a *Area) logKey(attempt, offset int64) string {
	return a.logPrefix(attempt) + strconv.FormatInt(offset, 10)
}
