package mask

import (
	"io"
	"slices"
)

// Writer hides secrets in a stream, however it is cut into writes. It holds back only an ending
// that could be the start of a secret.
type Writer struct {
	to      io.Writer
	current func() *Set

	set *Set
	at  stateID
	// held is the input not yet passed on, and hidden says which of its bytes are secret.
	held   []byte
	hidden []bool
	// marked says that the last thing passed on was a Marker, which the next hidden byte shares.
	marked bool
	out    []byte
}

// NewWriter returns a Writer that asks current for the secrets at each write.
func NewWriter(to io.Writer, current func() *Set) *Writer {
	return &Writer{to: to, current: current}
}

// Write implements io.Writer.
func (w *Writer) Write(p []byte) (int, error) {
	from := len(w.held)
	if set := w.current(); set != w.set {
		w.set, w.at, from = set, 0, 0
	}
	w.held = append(w.held, p...)
	w.hidden = append(w.hidden, make([]bool, len(p))...)
	w.scan(from)
	return len(p), w.release(len(w.held) - int(w.set.states[w.at].open))
}

// Close passes on what was held back. It does not close the underlying writer.
func (w *Writer) Close() error {
	w.at = 0
	return w.release(len(w.held))
}

func (w *Writer) scan(from int) {
	set, at := w.set, w.at
	for i := from; i < len(w.held); i++ {
		if at = set.next(at, w.held[i]); at == 0 {
			continue
		}
		for back := range int(set.states[at].matched) {
			w.hidden[i-back] = true
		}
	}
	w.at = at
}

// release passes on the first n held bytes.
func (w *Writer) release(n int) error {
	out := w.out[:0]
	for start := 0; start < n; {
		hidden, end := w.hidden[start], n
		if length := slices.Index(w.hidden[start:n], !hidden); length >= 0 {
			end = start + length
		}
		if !hidden {
			out = append(out, w.held[start:end]...)
		} else if !w.marked {
			out = append(out, Marker...)
		}
		w.marked, start = hidden, end
	}
	w.out = out
	w.held = append(w.held[:0], w.held[n:]...)
	w.hidden = append(w.hidden[:0], w.hidden[n:]...)
	if len(out) == 0 {
		return nil
	}
	_, err := w.to.Write(out)
	return err
}
