package runner

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/reprise-dev/reprise/internal/protocol"
	"github.com/reprise-dev/reprise/internal/runner/mask"
)

const (
	maxFindingID = 128
	// unrecordedID is the id of the finding that stands for those that were rejected.
	unrecordedID = "reprise/unrecorded"
)

// findings is what a check has objected to. It is safe for concurrent use.
type findings struct {
	secrets *mask.Secrets

	mu   sync.Mutex
	kept []protocol.Finding
	// unrecorded describes the first finding that was rejected.
	unrecorded string
}

// add records a finding, in place of any with its id.
func (f *findings) add(given protocol.Finding) error {
	finding := given
	for _, text := range []*string{&finding.ID, &finding.Location, &finding.Message, &finding.Fix} {
		*text = maskAndTruncate(f.secrets, *text, protocol.MaxFindingSize)
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	next := slices.Clone(f.kept)
	if i := slices.IndexFunc(next, func(old protocol.Finding) bool { return old.ID != "" && old.ID == finding.ID }); i >= 0 {
		next[i] = finding
	} else {
		next = append(next, finding)
	}
	err := checkFinding(given)
	if err == nil {
		err = checkFindings(next)
	}
	if err == nil {
		f.kept = next
	} else if f.unrecorded == "" {
		f.unrecorded = fmt.Sprintf("Not every finding was recorded: %v. The first that was not begins:\n%s",
			err, maskAndTruncate(f.secrets, given.Message, protocol.MaxMessageSize))
	}
	return err
}

// report returns the findings. If one was rejected, the last says so and cannot be deferred, so
// that a check which overlooks the error still refuses.
func (f *findings) report() []protocol.Finding {
	f.mu.Lock()
	defer f.mu.Unlock()
	all := slices.Clone(f.kept)
	if f.unrecorded != "" {
		all = append(all, protocol.Finding{ID: unrecordedID, Message: f.unrecorded})
		for checkFindings(all) != nil {
			all = slices.Delete(all, len(all)-2, len(all)-1)
		}
	}
	return all
}

func checkFinding(finding protocol.Finding) error {
	unfit := func(r rune) bool { return r == ' ' || r == ',' || !unicode.IsPrint(r) }
	switch {
	case utf8.RuneCountInString(finding.ID) > maxFindingID || strings.ContainsFunc(finding.ID, unfit):
		return fmt.Errorf("an id is 1 to %d printable characters without spaces or commas", maxFindingID)
	case finding.ID == unrecordedID:
		return fmt.Errorf("the id %s is reserved", unrecordedID)
	case finding.Size() > protocol.MaxFindingSize:
		return fmt.Errorf("a finding may have at most %d KiB", protocol.MaxFindingSize>>10)
	case strings.TrimSpace(finding.Message) == "":
		return errors.New("a finding needs a message")
	}
	return nil
}

func checkFindings(all []protocol.Finding) error {
	size := 0
	for _, finding := range all {
		size += finding.Size()
	}
	switch {
	case len(all) > protocol.MaxFindings:
		return fmt.Errorf("a check may report at most %d findings", protocol.MaxFindings)
	case size > protocol.MaxFindingsSize:
		return fmt.Errorf("a check's findings may have at most %d KiB together", protocol.MaxFindingsSize>>10)
	}
	return nil
}
