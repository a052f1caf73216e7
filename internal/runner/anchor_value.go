package runner

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"hash"
	"unicode"
	"unicode/utf8"
)

const (
	// maxPlainAnchorValue is the length of the longest anchor value that is not replaced by its digest.
	maxPlainAnchorValue = 256
	blanks              = " \t\r\n"
)

// anchorValue sums up all that is written to it: as the text without the space around it if that is
// one short line, and otherwise as a digest.
type anchorValue struct {
	digest hash.Hash
	// start begins at the first byte that is not blank. long says that more than blanks follows it.
	start []byte
	long  bool
}

func newAnchorValue() *anchorValue { return &anchorValue{digest: sha256.New()} }

func (r *anchorValue) Write(p []byte) (int, error) {
	text := p
	if len(r.start) == 0 {
		text = bytes.TrimLeft(text, blanks)
	}
	kept := min(len(text), maxPlainAnchorValue-len(r.start))
	r.start = append(r.start, text[:kept]...)
	r.long = r.long || len(bytes.TrimLeft(text[kept:], blanks)) > 0
	return r.digest.Write(p)
}

func (r *anchorValue) String() string {
	text := bytes.TrimRight(r.start, blanks)
	breaksLine := func(c rune) bool { return unicode.IsControl(c) && c != '\t' }
	if r.long || !utf8.Valid(text) || bytes.ContainsFunc(text, breaksLine) {
		return fmt.Sprintf("sha256:%x", r.digest.Sum(nil))
	}
	return string(text)
}
