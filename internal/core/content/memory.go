package content

import (
	"bytes"
	"context"
	"sync"
)

// Memory is a Store in memory. Its zero value is empty and ready.
type Memory struct {
	blobs sync.Map
}

// Put implements Store.
func (m *Memory) Put(_ context.Context, data []byte) (Ref, error) {
	ref := RefOf(data)
	m.blobs.Store(ref.Digest, bytes.Clone(data))
	return ref, nil
}

// ReadRange implements Reader.
func (m *Memory) ReadRange(_ context.Context, blob Digest, offset, length int64) ([]byte, error) {
	stored, _ := m.blobs.Load(blob)
	data, ok := stored.([]byte)
	if !ok {
		return nil, &BlobError{blob, ErrMissing}
	}
	if offset < 0 || length < 0 || length > int64(len(data))-offset {
		return nil, &BlobError{blob, ErrCorrupt}
	}
	return bytes.Clone(data[offset : offset+length]), nil
}

// Sizes implements Inventory.
func (m *Memory) Sizes(context.Context) (map[Digest]int64, error) {
	sizes := map[Digest]int64{}
	for blob, data := range m.blobs.Range {
		sizes[blob.(Digest)] = int64(len(data.([]byte)))
	}
	return sizes, nil
}
