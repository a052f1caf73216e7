package graph

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/expr"
)

const maxItemKey = 256

// NameItems returns the key of each item of a fan-out.
func NameItems(items []any, keyOf func(item any) (string, error)) ([]string, error) {
	if len(items) > MaxItems {
		return nil, fmt.Errorf("%d items are more than the limit of %d", len(items), MaxItems)
	}
	keys := make([]string, len(items))
	first := make(map[string]int, len(items))
	for i, item := range items {
		key, err := keyOf(item)
		if err != nil {
			return nil, fmt.Errorf("item %d: %w", i, err)
		}
		if !usableKey(key) {
			return nil, fmt.Errorf("item %d: a key is one line of 1 to %d bytes", i, maxItemKey)
		}
		if earlier, taken := first[key]; taken {
			return nil, fmt.Errorf("items %d and %d have the same key, %q", earlier, i, key)
		}
		keys[i], first[key] = key, i
	}
	return keys, nil
}

// DefaultKey names an item by itself, or by a digest if it would make a poor name.
func DefaultKey(item any) (string, error) {
	switch item.(type) {
	case []any, map[string]any:
	default:
		if key := string(expr.Render(item)); usableKey(key) {
			return key, nil
		}
	}
	return DigestKey(item)
}

// DigestKey names an item without showing it.
func DigestKey(item any) (string, error) {
	return string(content.Sum(expr.Encode(item))[:16]), nil
}

func usableKey(key string) bool {
	return key != "" && len(key) <= maxItemKey && utf8.ValidString(key) && !strings.ContainsFunc(key, unicode.IsControl)
}
