package graph

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/protocol"
)

const (
	defaultSaveEvery = 5 * time.Minute
	// leastSaveEvery bounds how fast a step can add checkpoints.
	leastSaveEvery   = time.Second
	defaultMaxPauses = 10

	// UntilGroup is the group of a pauseOn pattern that holds the wake-up time.
	UntilGroup = "until"
)

// LongStep holds the settings of v1alpha1.LongStep.
type LongStep struct {
	// KeepHome holds clean paths relative to $HOME, in order.
	KeepHome []string
	// SaveEvery is zero for never.
	SaveEvery time.Duration
	Budget    Budget
	Usage     []protocol.UsageRule
}

// longStepOf compiles settings that checkLongStep has checked where they were written.
func longStepOf(merged *v1alpha1.Settings) LongStep {
	long := LongStep{KeepHome: homePaths(merged.KeepHome), SaveEvery: lenient(merged.SaveEvery), Budget: Budget{}}
	if merged.SaveEvery == "" && continuesWork(merged) {
		long.SaveEvery = defaultSaveEvery
	}
	for meter, limit := range merged.Budget {
		long.Budget[meter] = limitOf(place{problems: new(Problems)}, meter, limit)
	}
	for _, rule := range merged.Usage {
		long.Usage = append(long.Usage, protocol.UsageRule(rule))
	}
	return long
}

// continuesWork reports whether a step is written to go on from half-done work. Any other step must
// start again from its input, or a command such as `echo x >> file` would be done twice.
func continuesWork(merged *v1alpha1.Settings) bool {
	if merged.Retry != nil && merged.Retry.KeepFiles != nil {
		return *merged.Retry.KeepFiles
	}
	return len(merged.KeepHome) > 0 || lenient(merged.SaveEvery) > 0
}

// stepRetryOf returns a step's retry policy. One that can continue its work restarts after an interruption without being told to.
func stepRetryOf(merged *v1alpha1.Settings) Retry {
	spec, continues := merged.Retry, continuesWork(merged)
	if spec == nil && continues {
		spec = &v1alpha1.Retry{}
	}
	retry := retryOf(spec)
	retry.KeepsInterrupted, retry.KeepsFailed = continues, continues && spec.KeepFiles != nil
	return retry
}

func homePath(written string) string {
	return path.Clean(strings.TrimPrefix(strings.TrimPrefix(written, "~/"), "$HOME/"))
}

func homePaths(written []string) (paths []string) {
	for _, text := range written {
		paths = append(paths, homePath(text))
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

func checkLongStep(at place, settings *v1alpha1.LongStep) {
	for i, written := range settings.KeepHome {
		checkHomePath(at.child("keepHome").index(i), written, settings.KeepHome)
	}
	if every := duration(at.child("saveEvery"), settings.SaveEvery); every > 0 && every < leastSaveEvery {
		at.child("saveEvery").report("the shortest interval is %v; 0s means never", leastSaveEvery)
	}
	for _, meter := range slices.Sorted(maps.Keys(settings.Budget)) {
		at, before := at.child("budget", meter), len(*at.problems)
		if err := protocol.CheckMeter(meter); err != nil && meter != protocol.TimeMeter {
			at.report("%v", err)
		} else if limitOf(at, meter, settings.Budget[meter]) == 0 && len(*at.problems) == before {
			at.report("a step with a limit of 0 could never start")
		}
	}
	for i, rule := range settings.Usage {
		if err := protocol.CheckMeter(rule.Meter); err != nil {
			at.child("usage").index(i).child("meter").report("%v", err)
		}
		checkUsagePattern(at.child("usage").index(i).child("match"), rule)
	}
}

func checkHomePath(at place, written string, all []string) {
	clean := homePath(written)
	around := slices.IndexFunc(all, func(other string) bool { return strings.HasPrefix(clean, homePath(other)+"/") })
	switch {
	case path.IsAbs(clean) || slices.Contains([]string{".", "..", "~", "$HOME"}, strings.Split(clean, "/")[0]):
		at.report("%q is not a path inside $HOME; write one such as .claude", written)
	case strings.ContainsAny(clean, "*?[]\\\x00\n") || strings.TrimSpace(clean) != clean:
		at.report("%q is not a plain path; keepHome takes no patterns", written)
	case around >= 0:
		at.report("%q is inside %q, which is kept already", written, all[around])
	}
}

func checkUsagePattern(at place, rule v1alpha1.UsageRule) {
	switch match, err := regexp.Compile(rule.Match); {
	case err != nil:
		at.report("%v", err)
	case match.MatchString(""):
		at.report("this pattern matches every line")
	case rule.Cumulative && match.NumSubexp() == 0:
		at.report("a cumulative rule needs a group for its number, as in ([0-9.]+)")
	}
}
