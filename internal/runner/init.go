package runner

import (
	"context"
	"log"
	"os"
	"path/filepath"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/protocol"
	"github.com/reprise-dev/reprise/internal/runner/client"
	"github.com/reprise-dev/reprise/internal/storage/workspace"
)

// Prepare puts in the workspace what must be there before the pod's other containers start.
func Prepare(ctx context.Context, config protocol.Config) error {
	l, err := newLayout(config)
	if err != nil {
		return err
	}
	if config.Files != nil {
		gateway, err := client.New(config, log.Printf, func() {})
		if err != nil {
			return err
		}
		store := content.Layered{Store: &content.Memory{}, Below: gateway} // a pod may write only once it has work
		view, err := viewOf(ctx, store, *config.Files, config.Selection)
		if err != nil {
			return err
		}
		if err := workspace.New(l.workspace.Path, store).Restore(ctx, view); err != nil {
			return explainFull(err)
		}
	}
	for _, folder := range config.Folders {
		if err := os.MkdirAll(filepath.Join(l.workspace.Path, folder), 0o755); err != nil {
			return err
		}
	}
	return recordSecrets(ctx, config)
}
