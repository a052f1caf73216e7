package runner

import (
	"bytes"
	"testing"
	"testing/synctest"
	"time"
)

func TestAFloodDoesNotReachThePodsLog(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const seconds = 10
		var out bytes.Buffer
		c, chunk := newConsole(&out, nil), bytes.Repeat([]byte("flood\n"), 10<<10)
		for range seconds * 1000 {
			_, _ = c.Write(chunk)
			time.Sleep(time.Millisecond)
		}
		onDisk := out.Len() + lineCost*bytes.Count(out.Bytes(), []byte("flood\n"))
		if onDisk < consoleBurst || onDisk > consoleBurst+seconds*consoleRate || !bytes.Contains(out.Bytes(), []byte("left out")) {
			t.Errorf("the pod's log has %d bytes", onDisk)
		}
		time.Sleep(consoleRest)
		if _, _ = c.Write([]byte("calm\n")); !bytes.HasSuffix(out.Bytes(), []byte("calm\n")) {
			t.Error("output does not come back after a flood")
		}
	})
}
