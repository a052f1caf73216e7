package engine

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/reprise-dev/reprise/internal/core/phrase"
)

// Bounds on the text in a message.
const (
	maxCause     = 1 << 10
	maxMessage   = 6 << 10
	maxTail      = 1500
	maxTailLines = 10
	maxNames     = 8
)

func clip(text string, limit int) string {
	if len(text) <= limit {
		return strings.ToValidUTF8(text, "\ufffd")
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}

// Terminal escapes and other controls, which would garble or forge what kubectl prints.
var controls = regexp.MustCompile(`\x1b\[[0-9;?]*[ -/]*[@-~]|[^\P{Cc}\n\t]`)

func printable(text string) string { return controls.ReplaceAllString(text, "") }

// quoteTail returns the end of a log as the last paragraph of a message, or nothing.
func quoteTail(log string) string {
	log = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(log)
	log = strings.TrimRight(printable(log), " \t\n")
	if log == "" {
		return ""
	}
	lines := strings.Split(strings.ToValidUTF8(log[max(0, len(log)-maxTail):], ""), "\n")
	return "\nEnd of the log:\n  " + strings.Join(lines[max(0, len(lines)-maxTailLines):], "\n  ")
}

// list joins the first few names.
func list(names []string) string { return phrase.List(names, maxNames) }

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// sentence ends text with a full stop, unless it has its own ending.
func sentence(text string) string {
	if text = strings.TrimSpace(text); strings.HasSuffix(text, ".") || strings.HasSuffix(text, "?") {
		return text
	}
	return text + "."
}
