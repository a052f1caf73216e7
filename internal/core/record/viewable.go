package record

import "github.com/reprise-dev/reprise/internal/core/content"

// Viewable returns the blobs of the commit's logs and reports, and of its outputs that hold no Secret's value.
// Whoever may read a run's logs may read these.
func (c Commit) Viewable() []content.Digest {
	var digests []content.Digest
	for _, event := range c.Events {
		for _, artifact := range event.artifacts() {
			if value := artifact.Value; !artifact.Subject().Tree && !value.Secret && !value.Blob.IsZero() {
				digests = append(digests, value.Blob.Digest)
			}
		}
	}
	return digests
}

// artifacts includes every log and output that the event brings into the run.
func (e Event) artifacts() []Artifact {
	var list artifacts
	switch {
	case e.Ended != nil:
		return (&Attempt{End: e.Ended}).Artifacts()
	case e.Forked != nil:
		return e.Forked.Artifacts()
	case e.Resolved != nil:
		list.outputs(e.Resolved.Outputs)
	case e.Released != nil && e.Released.Supplied != nil:
		list.outputs(e.Released.Supplied.Outputs)
	}
	return list.all
}
