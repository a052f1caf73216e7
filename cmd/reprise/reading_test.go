package main

import (
	"strings"
	"testing"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/protocol"
)

func TestReading(t *testing.T) {
	p := startPod(t, withEnv(protocol.SecretPrefix+"0=hunter2"))
	digest := func(text string) string { return "sha256:" + string(content.Sum([]byte(text))) }
	for text, want := range map[string]string{
		"true":                             "",
		"echo; echo ' v 1 '; echo no >&2":  "v 1",
		"printf '%100000s%-100000s' '' v1": "v1",
		"echo is hunter2":                  "is ***",
		"printf %0256d 0":                  strings.Repeat("0", 256),
		"printf %0257d 0":                  digest(strings.Repeat("0", 257)),
		"printf 'a%100000s' b":             digest("a" + strings.Repeat(" ", 99999) + "b"),
		"echo a; echo hunter2":             digest("a\n***\n"),
		`printf '\377'`:                    digest("\xff"),
	} {
		equal(t, text, p.succeed(protocol.Assignment{Script: text, CaptureAll: true}).Stdout, want)
	}
}
