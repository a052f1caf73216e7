package phrase

import (
	"fmt"
	"regexp"
	"strings"
)

// Limits on the text in a message, in bytes unless they say otherwise.
const (
	// MaxCause bounds text that a message quotes, such as an error.
	MaxCause = 1 << 10
	// MaxMessage bounds a pause's whole message.
	MaxMessage = 6 << 10
	// MaxNames is how many names a message lists before it counts the rest.
	MaxNames = 8

	maxTail      = 1500
	maxTailLines = 10
)

// Clip cuts text to a number of bytes, and marks the cut.
func Clip(text string, limit int) string {
	if len(text) <= limit {
		return strings.ToValidUTF8(text, "\ufffd")
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}

// controls matches terminal escapes and other controls, which would garble or forge what kubectl prints.
var controls = regexp.MustCompile(`\x1b\[[0-9;?]*[ -/]*[@-~]|[^\P{Cc}\n\t]`)

// Printable removes control characters, except for newlines and tabs.
func Printable(text string) string { return controls.ReplaceAllString(text, "") }

// Excerpt returns the printable start of text that a user or a step wrote.
func Excerpt(text string, limit int) string { return Clip(Printable(text), limit) }

// LogTail returns the end of a log as the last paragraph of a message, or nothing if the log is blank.
func LogTail(log string) string {
	log = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(log)
	log = strings.TrimRight(Printable(log), " \t\n")
	if log == "" {
		return ""
	}
	lines := strings.Split(strings.ToValidUTF8(log[max(0, len(log)-maxTail):], ""), "\n")
	return "\nEnd of the log:\n  " + strings.Join(lines[max(0, len(lines)-maxTailLines):], "\n  ")
}

// Names joins the first MaxNames names, and counts the rest.
func Names(names []string) string { return List(names, MaxNames) }

// Count writes a number with its noun, as in "3 steps".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Sentence ends text with a full stop, unless it has its own ending.
func Sentence(text string) string {
	if text = strings.TrimSpace(text); strings.HasSuffix(text, ".") || strings.HasSuffix(text, "?") {
		return text
	}
	return text + "."
}
