package cacheindex

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/reprise-dev/reprise/internal/core/cache"
	"github.com/reprise-dev/reprise/internal/core/content"
)

// record is what the store holds of an entry, under the digest of its JSON form.
type record struct {
	// Namespace keeps a record that was copied to another namespace from being used there.
	Namespace    string    `json:"namespace"`
	NamespaceUID types.UID `json:"namespaceUID,omitempty"`
	cache.Entry
	// Blobs lists all that the entry needs, in the order of their digests.
	Blobs []content.Ref `json:"blobs,omitempty"`
	// Packed is how large a folder's blobs were when it was last saved whole.
	Packed packing `json:"packed,omitzero"`
}

type packing struct {
	Size  int64 `json:"size"`
	Blobs int   `json:"blobs"`
}

// findBlob searches the Blobs of a record.
func findBlob(blobs []content.Ref, digest content.Digest) (int, bool) {
	return slices.BinarySearchFunc(blobs, digest, func(blob content.Ref, digest content.Digest) int { return cmp.Compare(blob.Digest, digest) })
}

// envelope adds to a record the one thing that changes.
type envelope struct {
	Record json.RawMessage `json:"record"`
	UsedAt time.Time       `json:"usedAt"`
}

func newEntry(r record, encoded []byte, usedAt time.Time) *entry {
	return &entry{record: r, id: content.Sum(encoded), size: sizeOf(r.Blobs), recordSize: int64(len(encoded)), usedAt: usedAt, writtenUse: usedAt}
}

func sizeOf(blobs []content.Ref) (size int64) {
	for _, blob := range blobs {
		size += blob.Size
	}
	return size
}

func (r record) encode(usedAt time.Time) (*entry, []byte, error) {
	encoded, err := json.Marshal(r)
	if err != nil {
		return nil, nil, err
	}
	data, err := json.Marshal(envelope{Record: encoded, UsedAt: usedAt})
	return newEntry(r, encoded, usedAt), data, err
}

// decode returns the entry in a stored record, or nil if the record is not the one that id names.
func decode(id content.Digest, data []byte) *entry {
	var outer envelope
	var r record
	if errors.Join(json.Unmarshal(data, &outer), json.Unmarshal(outer.Record, &r)) != nil || content.Sum(outer.Record) != id {
		return nil
	}
	return newEntry(r, outer.Record, outer.UsedAt)
}
