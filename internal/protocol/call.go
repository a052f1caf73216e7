package protocol

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/reprise-dev/reprise/internal/core/content"
)

// These leave room for a report at all of the protocol's limits, with every byte escaped.
const (
	maxCallSize   = 8 << 20
	maxCallValues = 20_000
)

// maxSpanSize is the length of the longest span of an output in content.Spans.
const maxSpanSize = len("33554432-33554432 ")

// Call is the body of a pod's request, such as a *Sync or a *Progress.
type Call interface{ validate() error }

// ReadCall decodes a request and holds it to the limits. A runner keeps them, but whoever may create
// a pod can send requests in its place, and the manager serves other namespaces too.
func ReadCall(from io.Reader, into Call) error {
	text, err := io.ReadAll(io.LimitReader(from, maxCallSize+1))
	if err != nil {
		return err
	}
	if len(text) > maxCallSize || countValues(text) > maxCallValues {
		return errors.New("the call is too large")
	}
	if err := json.Unmarshal(text, into); err != nil {
		return err
	}
	return into.validate()
}

func atMost[N int | int64](limit, n N, what string) error {
	if n > limit {
		return fmt.Errorf("%d %s are more than the limit of %d", n, what, limit)
	}
	return nil
}

func validRef(ref *content.Ref) error {
	if ref != nil && !ref.IsZero() && (!ref.Digest.Valid() || ref.Size < 0 || ref.Size > content.MaxBlobSize) {
		return errors.New("a blob has a malformed digest or size")
	}
	return nil
}

func (p *Progress) validate() error {
	err := cmp.Or(atMost(MaxNotes, len(p.Notes), "notes"), atMost(MaxMeters, len(p.Usage), "meters"), validRef(p.SavePoint),
		p.SavePointHome.validate(), p.Periodic.validate(), CheckRecords(p.Records), validCacheSaves(p.CacheSaves))
	for _, note := range p.Notes {
		err = cmp.Or(err, atMost(MaxNoteSize, len(note), "bytes of a note"))
	}
	for _, amount := range p.Usage {
		if amount < 0 {
			err = cmp.Or(err, errors.New("a meter is negative"))
		}
	}
	return err
}

func (s *Sync) validate() error {
	r := s.Report
	if r == nil {
		return nil
	}
	err := cmp.Or(r.validate(), validRef(r.Files), r.Home.validate(), r.Memo.validate(), validRef(&r.Log.Blob), atMost(MaxTailSize, len(r.LogTail), "bytes of a log's tail"),
		atMost(MaxOutputs, len(r.Outputs), "outputs"), atMost(MaxFindings, len(r.Findings), "findings"))
	err = cmp.Or(err, validCacheUses(r.Caches), r.Reports.validate())
	outputs, findings := int64(0), 0
	for _, output := range r.Outputs {
		err, outputs = cmp.Or(err, validRef(&output.Blob), atMost(MaxOutputSize, output.Size(), "bytes of an output")), outputs+output.Size()
		err = cmp.Or(err, atMost(MaxSecretSpans*maxSpanSize, len(output.SecretAt), "bytes of an output's secret spans"))
	}
	for _, finding := range r.Findings {
		findings += finding.Size()
	}
	return cmp.Or(err, atMost(MaxOutputsSize, outputs, "bytes of outputs"), atMost(MaxFindingsSize, findings, "bytes of findings"))
}

// Size is what a finding counts towards the limits.
func (f Finding) Size() int { return len(f.ID) + len(f.Location) + len(f.Message) + len(f.Fix) }
