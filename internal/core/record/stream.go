package record

import (
	"encoding/json"
	"errors"
	"io"
	"maps"
)

// A large commit is stored as lines of JSON, so that neither writing nor reading it needs all of its
// text in memory. The first line is the commit without its events, and each further one is a line.

// line holds an event, or one element of a list of the Forked event before it. Those lists grow with
// the whole of the parent run.
type line struct {
	Event
	Ancestor      *Result        `json:"ancestor,omitempty"`
	InheritedTask *InheritedTask `json:"heirloom,omitempty"`
	// SameOutputs says that the inherited's attempt has the outputs of its result, which are stored once.
	SameOutputs bool `json:"sameOutputs,omitempty"`
}

// WriteLines writes the commit as lines of JSON.
func (c Commit) WriteLines(w io.Writer) error {
	encoder := json.NewEncoder(w)
	if err := encoder.Encode(Commit{Time: c.Time}); err != nil {
		return err
	}
	for _, event := range c.Events {
		if err := writeEvent(encoder, event); err != nil {
			return err
		}
	}
	return nil
}

func writeEvent(encoder *json.Encoder, event Event) error {
	if event.Forked == nil {
		return encoder.Encode(event)
	}
	bare := *event.Forked
	bare.Ancestry, bare.Inherited = nil, nil
	if err := encoder.Encode(bare.Event()); err != nil {
		return err
	}
	for _, result := range event.Forked.Ancestry {
		if err := encoder.Encode(line{Ancestor: result}); err != nil {
			return err
		}
	}
	for _, inherited := range event.Forked.Inherited {
		if err := encoder.Encode(inheritedLine(*inherited)); err != nil {
			return err
		}
	}
	return nil
}

func inheritedLine(h InheritedTask) line {
	same := h.Result != nil && h.Attempt != nil && len(h.Result.Outputs) > 0 && maps.Equal(h.Result.Outputs, h.Attempt.Ended.Outputs)
	if same {
		h.Attempt = new(*h.Attempt)
		h.Attempt.Ended.Outputs = nil
	}
	return line{InheritedTask: &h, SameOutputs: same}
}

// ReadLines reads a commit that WriteLines wrote.
func ReadLines(r io.Reader) (Commit, error) {
	var commit Commit
	decoder := json.NewDecoder(r)
	err := decoder.Decode(&commit)
	for err == nil {
		var next line
		if err = decoder.Decode(&next); errors.Is(err, io.EOF) {
			return commit, nil
		} else if err == nil {
			err = commit.add(&next)
		}
	}
	return Commit{}, err
}

func (c *Commit) add(l *line) error {
	if l.Ancestor == nil && l.InheritedTask == nil {
		c.Events = append(c.Events, l.Event)
		return nil
	}
	if len(c.Events) == 0 || c.Events[len(c.Events)-1].Forked == nil {
		return errors.New("an inherited result follows no fork")
	}
	forked := c.Events[len(c.Events)-1].Forked
	if l.Ancestor != nil {
		forked.Ancestry = append(forked.Ancestry, l.Ancestor)
		return nil
	}
	if h := l.InheritedTask; l.SameOutputs && h.Result != nil && h.Attempt != nil {
		h.Attempt.Ended.Outputs = h.Result.Outputs
	}
	forked.Inherited = append(forked.Inherited, l.InheritedTask)
	return nil
}
