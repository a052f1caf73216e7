package operate

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/plugin/view"
	"github.com/reprise-dev/reprise/internal/storage/workspace"
)

// Upload puts a local folder or file in a run's store, for an import to name.
func (r Runs) Upload(ctx context.Context, run *v1alpha1.WorkflowRun, local string) (*v1alpha1.Blob, error) {
	ref, err := workspace.Gather(ctx, r.Store(client.ObjectKeyFromObject(run)), local)
	if _, local := errors.AsType[*fs.PathError](err); local {
		return nil, view.BadRequest("%v", err)
	} else if err != nil {
		return nil, fmt.Errorf("uploading the files: %w", err)
	}
	if ref.IsZero() {
		return nil, view.BadRequest("%s holds nothing to import", local)
	}
	return &v1alpha1.Blob{Digest: string(ref.Digest), Size: ref.Size}, nil
}
