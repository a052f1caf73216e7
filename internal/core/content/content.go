// Package content names bytes by their digest. The journal, the store and the runner
// share these types.
package content

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"regexp"
)

// MaxBlobSize is the size of the largest blob that a Store accepts.
const MaxBlobSize = 64 << 20

var (
	// ErrMissing reports that a store answered and does not hold the blob.
	ErrMissing = errors.New("stored data is missing")
	// ErrCorrupt reports bytes that do not match their digest or cannot be decoded.
	ErrCorrupt = errors.New("stored data is damaged")
)

// BlobError says which blob an error is about.
type BlobError struct {
	Blob Digest
	Err  error
}

func (e *BlobError) Error() string { return fmt.Sprintf("blob %s: %v", e.Blob, e.Err) }

func (e *BlobError) Unwrap() error { return e.Err }

// Corrupt returns an ErrCorrupt that says what is wrong with a blob.
func Corrupt(blob Digest, format string, args ...any) error {
	return &BlobError{blob, fmt.Errorf("%w: %s", ErrCorrupt, fmt.Sprintf(format, args...))}
}

// DamagedBlob returns the blob that err says is missing or damaged, if it does.
func DamagedBlob(err error) Digest {
	if about, ok := errors.AsType[*BlobError](err); ok && IsDamage(err) {
		return about.Blob
	}
	return ""
}

// Digest is a SHA-256 sum in lower-case hexadecimal.
type Digest string

var digestPattern = regexp.MustCompile(`^[0-9a-f]{64}$`)

// Sum returns the digest of data.
func Sum(data []byte) Digest {
	sum := sha256.Sum256(data)
	return Digest(hex.EncodeToString(sum[:]))
}

// Valid reports whether d is well formed, and so safe in a path.
func (d Digest) Valid() bool { return digestPattern.MatchString(string(d)) }

// Ref names one blob. The zero Ref names nothing.
type Ref struct {
	Digest Digest `json:"digest"`
	Size   int64  `json:"size"`
}

// RefOf returns the name of data.
func RefOf(data []byte) Ref { return Ref{Digest: Sum(data), Size: int64(len(data))} }

// IsZero reports whether r names nothing.
func (r Ref) IsZero() bool { return r == Ref{} }

// Verify returns ErrCorrupt unless data is what r names.
func (r Ref) Verify(data []byte) error {
	if RefOf(data) != r {
		return &BlobError{r.Digest, ErrCorrupt}
	}
	return nil
}

// Reader reads the blobs of one journal.
type Reader interface {
	// ReadRange returns part of a blob, unverified. A blob that ends early is ErrCorrupt.
	ReadRange(ctx context.Context, blob Digest, offset, length int64) ([]byte, error)
}

// Inventory is a Reader that can also say what it holds.
type Inventory interface {
	Reader
	// Sizes returns the length of every blob.
	Sizes(ctx context.Context) (map[Digest]int64, error)
}

// Store holds the blobs of one journal. It is safe for concurrent use.
type Store interface {
	Reader
	// Put returns once data is durable. It does not keep the slice.
	Put(ctx context.Context, data []byte) (Ref, error)
}

// Read returns a whole blob, verified.
func Read(ctx context.Context, from Reader, ref Ref) ([]byte, error) {
	data, err := from.ReadRange(ctx, ref.Digest, 0, ref.Size)
	if err != nil {
		return nil, err
	}
	return data, ref.Verify(data)
}

// IsDamage reports whether err says that stored data is missing or damaged, and not merely out of reach.
func IsDamage(err error) bool { return errors.Is(err, ErrMissing) || errors.Is(err, ErrCorrupt) }
