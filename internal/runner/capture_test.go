package runner

import (
	"bytes"
	"strings"
	"syscall"
	"testing"

	"github.com/reprise-dev/reprise/internal/runner/mask"
)

func TestCaptureEndsWhileThePipeIsHeld(t *testing.T) {
	var log bytes.Buffer
	output, err := newCapture(&log, mask.NewSecrets(nil, nil), stdoutUses{})
	if err != nil {
		t.Fatal(err)
	}
	held, err := syscall.Dup(int(output.stdout.Fd()))
	if err != nil {
		t.Fatal(err)
	}
	defer syscall.Close(held)

	text := strings.Repeat("line\n", 100_000)
	if _, err := output.stdout.WriteString(text); err != nil {
		t.Fatal(err)
	}
	output.close()
	if log.String() != text {
		t.Errorf("the log has %d bytes, want %d", log.Len(), len(text))
	}
}
