// Command reprise-entrypoint finds out how the image of a step's pod is meant to be started. It runs
// as an init container, so that only it sees the pull secrets and the runner needs no registry client.
//
//	reprise-entrypoint IMAGE [PULL_SECRET_FOLDER...]
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"

	_ "golang.org/x/crypto/x509roots/fallback" // the image has no CA bundle

	"github.com/reprise-dev/reprise/internal/protocol"
	"github.com/reprise-dev/reprise/internal/runner/client"
	"github.com/reprise-dev/reprise/internal/runner/registry"
)

func main() {
	log.SetFlags(0)
	if err := run(context.Background(), os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, args []string) error {
	if len(args) == 0 {
		return errors.New("usage: reprise-entrypoint IMAGE [PULL_SECRET_FOLDER...]")
	}
	config, err := protocol.ReadConfig()
	if err != nil {
		return err
	}
	gateway, err := client.New(config, log.Printf, func() {})
	if err != nil {
		return err
	}
	id, err := gateway.Image(ctx)
	if err != nil {
		return err
	}
	entrypoint, err := registry.Entrypoint(ctx, args[0], id, args[1:])
	if err != nil {
		return fmt.Errorf("the entrypoint of %s could not be looked up, so write it in command: %w", args[0], err)
	}
	encoded, err := json.Marshal(entrypoint)
	if err != nil {
		return err
	}
	return os.WriteFile(config.Entrypoint, encoded, 0o644)
}
