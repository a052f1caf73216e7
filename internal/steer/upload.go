package steer

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"strconv"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/content"
	"github.com/reprise-dev/reprise/internal/remote"
	"github.com/reprise-dev/reprise/internal/view"
	"github.com/reprise-dev/reprise/internal/workspace"
)

// Upload puts a local folder or file in a run's store, for an import to name. The gateway cannot tell
// who is calling, so an annotation on the run vouches for the caller while it lasts.
func (r Runs) Upload(ctx context.Context, run *v1alpha1.WorkflowRun, local string) (files *v1alpha1.Blob, err error) {
	annotate := func(ctx context.Context, value string) error {
		patch := fmt.Appendf(nil, `{"metadata":{"annotations":{%q:%s}}}`, v1alpha1.UploadAnnotation, value)
		return r.API.Patch(ctx, &v1alpha1.WorkflowRun{ObjectMeta: identity(run)}, client.RawPatch(types.MergePatchType, patch), client.FieldOwner(fieldManager))
	}
	uploader := remote.Uploader{Store: r.Store(client.ObjectKeyFromObject(run)), Token: rand.Text()}
	if err := annotate(ctx, strconv.Quote(string(content.Sum([]byte(uploader.Token))))); err != nil {
		return nil, err
	}
	defer func() { err = cmp.Or(err, annotate(context.WithoutCancel(ctx), "null")) }()
	ref, err := workspace.Gather(ctx, uploader, local)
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
