package view

import (
	"fmt"
	"slices"
	"time"

	"github.com/reprise-dev/reprise/internal/core/cache"
	"github.com/reprise-dev/reprise/internal/core/phrase"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// describeCaches tells in one line each what an attempt found in its caches, and what it saved.
func describeCaches(attempt *record.Attempt) (lines []string) {
	if attempt.End == nil {
		return nil
	}
	for _, use := range attempt.End.Caches {
		line := describeCacheUse(use)
		if i := slices.IndexFunc(attempt.CacheSaves, func(save protocol.CacheSave) bool { return save.Name == use.Name }); i >= 0 {
			line += "; " + describeCacheSave(attempt.CacheSaves[i])
		}
		lines = append(lines, line)
	}
	return lines
}

func describeCacheUse(use protocol.CacheUse) string {
	text := fmt.Sprintf("cache %s: %s", use.Name, use.Outcome)
	if use.Outcome == protocol.CachePartial {
		text += " hit (other keyFiles)"
	}
	if use.Source != (cache.Source{}) {
		text += fmt.Sprintf(" from %s of run %s, scope %s, %s", use.Source.Task, use.Source.Run, use.Scope, transfer(use.Bytes, use.Duration))
	}
	if use.Message != "" {
		text += " (" + use.Message + ")"
	}
	return text
}

func describeCacheSave(save protocol.CacheSave) string {
	switch {
	case save.Entry == "":
		return "not saved: " + save.Message
	case save.Bytes == 0:
		return "unchanged"
	default:
		return "saved, " + transfer(save.Bytes, save.Duration)
	}
}

func transfer(bytes int64, took time.Duration) string {
	return phrase.Bytes(bytes) + " in " + took.Round(time.Millisecond).String()
}
