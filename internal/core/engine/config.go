package engine

import (
	"cmp"
	"maps"
	"slices"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/expr"
	"github.com/reprise-dev/reprise/internal/core/graph"
)

// readConfig returns a digest of each thing that a pod made now would read of ConfigMaps.
func (d *decision) readConfig(reads []graph.ConfigRead) (map[string]content.Digest, error) {
	if len(reads) == 0 {
		return nil, nil //nolint:nilnil // a nil map is an empty one
	}
	digests := make(map[string]content.Digest, len(reads))
	var failure error
	for _, read := range reads {
		digest, err := d.configDigest(read)
		digests[read.String()], failure = digest, cmp.Or(failure, err)
	}
	return digests, failure
}

func (d *decision) configDigest(read graph.ConfigRead) (content.Digest, error) {
	keys, err := lookUp(d.facts.ConfigMaps, &d.Wants.ConfigMaps, read.Name, true)
	if read.Key != "" || len(keys) == 0 {
		return keys[read.Key], err
	}
	return content.Sum(expr.Encode(keys)), err
}

// changedConfig returns the name of a ConfigMap that no longer holds what a result read, if there is one.
func (d *decision) changedConfig(recorded map[string]content.Digest) (string, error) {
	for _, text := range slices.Sorted(maps.Keys(recorded)) {
		read := graph.ParseConfigRead(text)
		if digest, err := d.configDigest(read); err != nil || digest != recorded[text] {
			return read.Name, err
		}
	}
	return "", nil
}
