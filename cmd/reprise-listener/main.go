// Command reprise-listener takes the webhooks of one RunTrigger. It is a program of its own, so that the runner
// needs no HTTP server.
package main

import (
	"context"
	"errors"
	"log"
	"net"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/reprise-dev/reprise/internal/protocol"
	"github.com/reprise-dev/reprise/internal/runner/client"
	"github.com/reprise-dev/reprise/internal/runner/listener"
)

// softMemoryLimit makes the collector work harder before the pod's default limit is near.
const softMemoryLimit = 96 << 20

func main() {
	logger := log.New(os.Stderr, "", log.LstdFlags|log.LUTC)
	if err := run(logger); err != nil {
		logger.Fatal(err)
	}
}

func run(logger *log.Logger) error {
	debug.SetMemoryLimit(softMemoryLimit)
	config, err := protocol.ReadConfig()
	if err != nil || config.Listener == nil {
		return errors.Join(errors.New("this program is for the pods that Reprise starts for triggers"), err)
	}
	gateway, err := client.New(config, logger.Printf, func() {})
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, syscall.SIGINT)
	defer stop()
	socket, err := new(net.ListenConfig).Listen(ctx, "tcp", config.Listener.Address)
	if err != nil {
		return err
	}
	logger.Print(protocol.ListeningMessage, socket.Addr())
	return listener.New(*config.Listener, gateway, logger).Serve(ctx, socket)
}
