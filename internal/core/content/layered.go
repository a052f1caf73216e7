package content

import (
	"context"
	"errors"
)

// Layered is a Store on top of blobs that are only to be read.
type Layered struct {
	Store
	Below Reader
}

// ReadRange implements Reader.
func (l Layered) ReadRange(ctx context.Context, blob Digest, offset, length int64) ([]byte, error) {
	data, err := l.Store.ReadRange(ctx, blob, offset, length)
	if errors.Is(err, ErrMissing) {
		return l.Below.ReadRange(ctx, blob, offset, length)
	}
	return data, err
}
