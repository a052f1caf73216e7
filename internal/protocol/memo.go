package protocol

import (
	"cmp"
	"crypto/sha256"

	"github.com/reprise-dev/reprise/internal/core/content"
)

// Fingerprints identifies by content what an attempt is given of its files and of its baseline. Each is empty for no files.
type Fingerprints struct {
	Files    content.Digest `json:"files,omitempty"`
	Baseline content.Digest `json:"baseline,omitempty"`
}

// MemoReport is what other runs need to repeat the work of a memoized attempt that has succeeded.
type MemoReport struct {
	Given Fingerprints `json:"given,omitzero"`
	// Patch holds only what the attempt changed, in blobs that hold nothing else.
	Patch Patch `json:"patch,omitzero"`
	// Withheld says why no other run may have the result, if that is so. It is a clause.
	Withheld string `json:"withheld,omitempty"`
}

func (m *MemoReport) validate() error {
	if m == nil {
		return nil
	}
	return cmp.Or(validRef(&m.Patch.Before), validRef(&m.Patch.After),
		atMost(MaxMessageSize+4*sha256.Size, len(m.Withheld)+len(m.Given.Files)+len(m.Given.Baseline), "bytes about a memoized result"))
}
