package content

import (
	"bytes"
	"context"
	"unicode/utf8"
)

// MaxInline is the size up to which text travels inside a checkpoint instead of a blob.
const MaxInline = 1 << 10

// Value is an output or a log: short text in place, anything else in a blob.
type Value struct {
	Text string `json:"text,omitempty"`
	Blob Ref    `json:"blob,omitzero"`
	// Secret marks a value that holds a Secret's value. It is always in a blob and never shown.
	Secret bool `json:"secret,omitempty"`
	// SecretAt says where in it the Secrets' values are. If it is empty, all of it counts.
	SecretAt Spans `json:"secretAt,omitempty"`
	// ExactNumbers says that expressions read the value's numbers as they are written. Older journals
	// lack it, and their keys were made from rounded numbers. Text that cannot hold a number lacks it too.
	ExactNumbers bool `json:"exactNumbers,omitempty"`
}

// TextValue returns a value that keeps text in place, whatever its size.
func TextValue(text []byte) Value {
	return Value{Text: string(text), ExactNumbers: mayHoldNumbers(text)}
}

// mayHoldNumbers reports whether data starts like a number, a JSON list or a JSON object.
func mayHoldNumbers(data []byte) bool {
	data = bytes.TrimSpace(data)
	return len(data) > 0 && bytes.ContainsAny(data[:1], "+-.0123456789[{")
}

// NewValue keeps data in place if it may stand in a checkpoint, and stores it otherwise.
func NewValue(ctx context.Context, to Store, data []byte, secret bool) (Value, error) {
	if len(data) <= MaxInline && utf8.Valid(data) && !secret {
		return TextValue(data), nil
	}
	ref, err := to.Put(ctx, data)
	return Value{Blob: ref, Secret: secret, ExactNumbers: mayHoldNumbers(data)}, err
}

// Bytes returns the value's content.
func (v Value) Bytes(ctx context.Context, from Reader) ([]byte, error) {
	if v.Blob.IsZero() {
		return []byte(v.Text), nil
	}
	return Read(ctx, from, v.Blob)
}

// Size returns the length of the value's content.
func (v Value) Size() int64 { return int64(len(v.Text)) + v.Blob.Size }

// Ref names the value's content, wherever that is kept.
func (v Value) Ref() Ref {
	if v.Blob.IsZero() {
		return RefOf([]byte(v.Text))
	}
	return v.Blob
}
