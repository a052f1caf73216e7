package journal

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// effectPrefix begins the marks that record the starts of effects. They are named effect-ID-N, where N
// counts the starts of one effect. A journal can be restored from a backup, and these marks then still know of
// the starts that it has forgotten.
const effectPrefix = "effect-"

// MarkStart records a start of an effect unless it is recorded already, and returns every start on record.
func (s *Stored) MarkStart(ctx context.Context, effect, start string) ([]string, error) {
	if err := s.listEffectMarks(ctx); err != nil {
		return nil, err
	}
	var starts []string
	for n := 1; ; n++ {
		name := fmt.Sprint(effectPrefix, effect, "-", n)
		if n > s.lastEffectMark[effect] && !slices.Contains(starts, start) {
			stored, err := s.Store.Mark(ctx, name, start)
			if err != nil {
				return nil, err
			}
			starts = append(starts, stored)
			continue
		}
		switch stored, err := s.Store.ReadMark(ctx, name); {
		case err != nil:
			return nil, err
		case stored != nil:
			starts = append(starts, string(stored))
		case n > s.lastEffectMark[effect]:
			return starts, nil
		}
	}
}

// listEffectMarks finds the highest number of each effect's marks, once. New marks leave no gap in the
// numbers, but those that were written with journal formats 1 and 2 may have some.
func (s *Stored) listEffectMarks(ctx context.Context) error {
	if s.lastEffectMark != nil {
		return nil
	}
	names, err := s.Store.MarkNames(ctx, effectPrefix)
	if err != nil {
		return err
	}
	s.lastEffectMark = map[string]int{}
	for _, name := range names {
		effect, number, _ := strings.Cut(strings.TrimPrefix(name, effectPrefix), "-")
		if n, err := strconv.Atoi(number); err == nil {
			s.lastEffectMark[effect] = max(s.lastEffectMark[effect], n)
		}
	}
	return nil
}
