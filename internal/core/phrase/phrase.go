// Package phrase formats the lists of names in messages.
package phrase

import (
	"fmt"
	"strings"
)

// List joins the first few names, and counts the rest.
func List(names []string, shown int) string {
	return Sample(names[:min(len(names), shown)], len(names))
}

// Sample joins some of total names, and counts the rest.
func Sample(some []string, total int) string {
	text := strings.Join(some, ", ")
	if total > len(some) {
		text += fmt.Sprintf(" and %d more", total-len(some))
	}
	return text
}
