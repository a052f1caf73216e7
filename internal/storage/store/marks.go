package store

import (
	"context"
	"fmt"
	"strings"
)

// MarkNames returns the names of the run's marks that begin with a prefix.
func (r Run) MarkNames(ctx context.Context, prefix string) ([]string, error) {
	folder := r.prefix + "marks/"
	objects, err := r.backend.list(ctx, folder)
	if err != nil {
		return nil, fmt.Errorf("listing marks: %w", err)
	}
	var names []string
	for _, object := range objects {
		if name := strings.TrimPrefix(object.Key, folder); strings.HasPrefix(name, prefix) {
			names = append(names, name)
		}
	}
	return names, nil
}
