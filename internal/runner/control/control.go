// Package control carries what a step asks of its runner, over a Unix socket that lives for one
// attempt. Both ends are the same binary, so the format is free to change.
package control

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"sync"

	"github.com/reprise-dev/reprise/internal/protocol"
)

// SocketVariable is the environment variable that tells a step the socket's path.
const SocketVariable = "REPRISE_SOCKET"

const (
	// maxRequestSize leaves room for a finding with every field too long and every byte escaped.
	maxRequestSize = 2 << 20
	// maxAddress is the longest socket address that every system accepts.
	maxAddress = 103
)

// Request is one thing that a step asks for. Exactly one field is set.
type Request struct {
	Pause *protocol.PauseRequest `json:"pause,omitempty"`
	// Usage holds amounts to add to the attempt's totals.
	Usage   []Amount          `json:"usage,omitempty"`
	Note    string            `json:"note,omitempty"`
	Records map[string]string `json:"records,omitempty"`
	Save    bool              `json:"save,omitempty"`
	Finding *protocol.Finding `json:"finding,omitempty"`
	// Baseline asks for the path of a folder that holds the baseline.
	Baseline bool `json:"baseline,omitempty"`
	// Shell asks for a Setup. Launched holds the variables that the image's entrypoint has made for the step.
	Shell     *Shell     `json:"shell,omitempty"`
	Heartbeat *Heartbeat `json:"heartbeat,omitempty"`
	Launched  []string   `json:"launched,omitempty"`
}

type response struct {
	Answer string `json:"answer,omitempty"`
	Error  string `json:"error,omitempty"`
}

// Handler carries out a request. The step is shown its answer or its error.
type Handler func(context.Context, Request) (string, error)

// Send makes a request from inside a step and waits until it is carried out.
func Send(request Request) error {
	_, err := Ask(request)
	return err
}

// Ask is Send for a request that has an answer.
func Ask(request Request) (string, error) {
	path := os.Getenv(SocketVariable)
	if path == "" {
		return "", fmt.Errorf("this command works only inside a step: %s is not set", SocketVariable)
	}
	return AskAt(path, request)
}

// ErrNoStep reports that no runner listens.
var ErrNoStep = errors.New("this command works only inside a running step")

// AskAt is Ask for a process that is not the step's, and knows the socket's path by other means.
func AskAt(path string, request Request) (string, error) {
	conn, err := dial(path)
	if err != nil {
		return "", fmt.Errorf("%w: %w", ErrNoStep, err)
	}
	defer conn.Close()

	if err := json.NewEncoder(conn).Encode(request); err != nil {
		return "", err
	}
	var reply response
	if err := json.NewDecoder(conn).Decode(&reply); err != nil {
		return "", fmt.Errorf("the runner did not answer: %w", err)
	}
	if reply.Error != "" {
		return "", errors.New(reply.Error)
	}
	return reply.Answer, nil
}

func dial(path string) (net.Conn, error) {
	address, err := addressOf(path)
	if err != nil {
		return nil, err
	}
	return net.Dial("unix", address)
}

// Serve answers requests at path until stop is called, which cancels and awaits those under way.
func Serve(ctx context.Context, path string, handle Handler) (stop func(), err error) {
	address, err := addressOf(path)
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("unix", address)
	if err != nil {
		return nil, err
	}
	// A step may change to another user. The folder decides who gets this far.
	if err := os.Chmod(path, 0o666); err != nil {
		return nil, errors.Join(err, listener.Close())
	}

	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	running.Go(func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			running.Go(func() { answer(ctx, conn, handle) })
		}
	})
	return func() {
		_ = listener.Close()
		cancel()
		running.Wait()
	}, nil
}

func answer(ctx context.Context, conn net.Conn, handle Handler) {
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()

	var request Request
	var reply response
	err := json.NewDecoder(io.LimitReader(conn, maxRequestSize)).Decode(&request)
	if err == nil {
		reply.Answer, err = handle(ctx, request)
	}
	if err != nil {
		reply.Error = err.Error()
	}
	_ = json.NewEncoder(conn).Encode(reply) // the caller may have been killed
}

// addressOf returns a socket address for path. For a path too long to be one, it changes the
// working directory of the process, on which neither the runner nor a helper depends.
func addressOf(path string) (string, error) {
	if len(path) <= maxAddress {
		return path, nil
	}
	return filepath.Base(path), os.Chdir(filepath.Dir(path))
}
