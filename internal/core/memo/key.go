// Package memo makes the key under which a step's result is shared with other runs, and tells why a look-up has missed. It is pure.
//
// A key covers all that a step can see, by content. A look-up makes it from what an attempt would be given. An entry
// is saved under a key that is made again from what its attempt really had: the image that the kubelet reports, and the
// files that the runner restored. No entry is saved if a ConfigMap was written during the life of the pod. So a change
// between the look-up and the attempt cannot put a result under the wrong key.
package memo

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/reprise-dev/reprise/internal/core/cache"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/phrase"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// format is part of every key. A release that changes what a memoized step sees raises it, and all earlier entries miss.
const format = 1

// The parts of a key that are not known from the spec alone.
const (
	Image    = "image"
	Files    = "files"
	Baseline = "baseline"
)

// Parts holds a digest of each thing that a key covers, by the name that a miss gives it.
type Parts map[string]string

// Add adds a value to a part.
func (p Parts) Add(name string, value []byte) {
	p[name] = string(content.Sum(append([]byte(p[name]+"\n"), value...))[:32])
}

// WithImage returns the parts with an image as a node identifies it, unless the spec has given its digest.
func (p Parts) WithImage(id string) Parts {
	parts := maps.Clone(p)
	if parts[Image] == "" {
		parts.Add(Image, []byte(id[strings.LastIndex(id, "@")+1:])) // one image can have several names
	}
	return parts
}

// WithFiles returns the parts with the files that the step is given.
func (p Parts) WithFiles(given protocol.Fingerprints) Parts {
	parts := maps.Clone(p)
	parts.Add(Files, []byte(given.Files))
	if given.Baseline != given.Files { // only a check has another
		parts.Add(Baseline, []byte(given.Baseline))
	}
	return parts
}

// Key returns the key that the parts make.
func (p Parts) Key() string {
	text := fmt.Appendln(nil, format)
	for _, name := range slices.Sorted(maps.Keys(p)) {
		text = fmt.Appendf(text, "%q %s\n", name, p[name])
	}
	return string(content.Sum(text))
}

// PinnedDigest returns the digest in the name of an image, or "" if it has only a tag.
func PinnedDigest(image string) string {
	if strings.HasPrefix(image, "sha256:") && len(image) == len("sha256:")+2*sha256.Size {
		return image // it is the id of an image that was loaded onto a node
	}
	_, digest, _ := strings.Cut(image, "@")
	return digest
}

// Query asks for a task's result.
type Query struct {
	// Query has no Key yet, and none of the parts that are read from Input and Baseline.
	cache.Query
	// Patterns selects what the task is given of Input and Baseline.
	Input, Baseline content.Ref
	Patterns        []string
	Now             time.Time
	MaxAge          time.Duration
}

// Answer is a hit, or else why there is none.
type Answer struct {
	// Entry is the hit, whose blobs the run now has. Files is the query's Input with its changes.
	Entry *cache.Stored
	Files content.Ref
	// Miss is the cause of a miss, as a clause.
	Miss string
}

// Miss says why what an index has found is no hit, or returns "" if it is one.
func (q Query) Miss(match cache.Match) string {
	found := match.Entry
	if match.Lacking != nil {
		return match.Lacking.Explain()
	} else if found == nil {
		return "there is no entry for this step in scope " + strings.Join(q.Scopes(), " or ")
	}
	nearest, differing := "the nearest entry, from run "+found.Source.Run, found.Differences(q.Parts)
	switch age := q.Now.Sub(found.CreatedAt); {
	case len(differing) > 0:
		return nearest + ", differs in " + phrase.Names(differing)
	case found.Key != q.Key:
		return nearest + ", was made by another release"
	case q.MaxAge > 0 && age > q.MaxAge:
		return fmt.Sprintf("the entry from run %s is %v old, which is past maxAge", found.Source.Run, age.Round(time.Second))
	default:
		return ""
	}
}
