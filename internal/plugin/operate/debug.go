package operate

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/tools/remotecommand"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/plugin/view"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// beatsPerTimeout is how many heartbeats in a row must be lost before a shell is hung up.
const beatsPerTimeout = 6

// Shell is a debug shell that has been asked for. Close takes its entry out of the spec again.
type Shell struct {
	runs Runs
	run  *v1alpha1.WorkflowRun
	id   string
}

// newID returns an id for an entry of a spec that is acted on once.
func newID() string { return strings.ToLower(rand.Text()[:8]) }

// RequestShell adds an entry to spec.debug, in the user's name.
func (r Runs) RequestShell(ctx context.Context, run *v1alpha1.WorkflowRun, request v1alpha1.DebugRequest) (*Shell, error) {
	if allowed, err := r.MayExec(ctx, run.Namespace); err != nil {
		return nil, err
	} else if !allowed {
		return nil, apierrors.NewForbidden(corev1.Resource("pods/exec"), "",
			fmt.Errorf("a debug shell needs the right to create pods/exec in namespace %s", run.Namespace))
	}
	request.ID = newID()
	user, _ := r.User(ctx) // a cluster may keep it to itself
	request.By = user.Username
	run, err := r.patchSpec(ctx, run, func(run *v1alpha1.WorkflowRun) (specChange, error) {
		return specChange{"debug": append(liveShells(run), request)}, nil
	})
	return &Shell{r, run, request.ID}, err
}

// liveShells returns the entries of spec.debug, less those that clients have left behind when they vanished.
func liveShells(run *v1alpha1.WorkflowRun) []v1alpha1.DebugRequest {
	const leftBehind = 8 // a client whose shell is over may still be waiting to read how it ended
	entries := slices.Clone(run.Spec.Debug)
	if len(entries) < leftBehind {
		return entries
	}
	return slices.DeleteFunc(entries, func(entry v1alpha1.DebugRequest) bool { return shellStatus(run, entry.ID).Phase.Over() })
}

func shellStatus(run *v1alpha1.WorkflowRun, id string) v1alpha1.DebugStatus {
	if i := slices.IndexFunc(run.Status.Debug, func(shell v1alpha1.DebugStatus) bool { return shell.ID == id }); i >= 0 {
		return run.Status.Debug[i]
	}
	return v1alpha1.DebugStatus{}
}

// Open waits for the shell's pod, and tells progress what that waits for.
func (s *Shell) Open(ctx context.Context, progress func(message string)) (v1alpha1.DebugStatus, error) {
	asked := s.run.Generation
	run, err := s.runs.await(ctx, s.run, func(run *v1alpha1.WorkflowRun) bool { return run.Status.ObservedGeneration >= asked })
	if err != nil {
		return v1alpha1.DebugStatus{}, err
	}
	var status v1alpha1.DebugStatus
	if run, err = s.runs.watch(ctx, run, func(run *v1alpha1.WorkflowRun) bool {
		told := status.Message
		if status = shellStatus(run, s.id); status.Phase == v1alpha1.DebugStarting && status.Message != "" && status.Message != told {
			progress(status.Message)
		}
		return status.Phase != v1alpha1.DebugStarting
	}); err != nil {
		return status, err
	}
	switch s.run = run; status.Phase {
	case v1alpha1.DebugOpen:
		return status, nil
	case v1alpha1.DebugRejected:
		return status, view.BadRequest("%s", status.Message)
	case v1alpha1.DebugClosed:
		return status, errors.New(status.Message)
	default:
		return status, fmt.Errorf("the manager did not take the request; see kubectl reprise status %s", run.Name)
	}
}

// Enter runs a command in the open shell's pod, or without one a shell. The pod hangs it up if it hears
// nothing from here for disconnectAfter.
func (s *Shell) Enter(ctx context.Context, command []string, streams remotecommand.StreamOptions, disconnectAfter time.Duration) error {
	pod := types.NamespacedName{Namespace: s.run.Namespace, Name: shellStatus(s.run, s.id).Pod}
	if err := s.awaitContainer(ctx, pod); err != nil {
		return err
	}
	beating, stop := context.WithCancel(ctx)
	defer stop()
	interval := disconnectAfter / beatsPerTimeout
	go wait.UntilWithContext(beating, func(context.Context) {
		// It outlasts beating, so that the pod is sent the end of its input. If it fails, it is tried again.
		_ = s.runs.Exec(ctx, pod, graph.StepContainer, []string{protocol.RunnerPath, "heartbeat", s.id},
			remotecommand.StreamOptions{Stdin: &heartbeats{done: beating.Done(), interval: min(interval, time.Second), most: interval}})
	}, interval)
	args := []string{protocol.RunnerPath, "shell", "--id", s.id, "--disconnect-after", disconnectAfter.String(), "--"}
	return s.runs.Exec(ctx, pod, graph.StepContainer, append(args, command...), streams)
}

// awaitContainer waits for a pod to take commands. Its runner can be at work before the kubelet knows that it has started.
func (s *Shell) awaitContainer(ctx context.Context, pod types.NamespacedName) error {
	const interval, limit = 200 * time.Millisecond, 10 * time.Second
	var failure error
	_ = wait.PollUntilContextTimeout(ctx, interval, limit, true, func(context.Context) (bool, error) {
		failure = s.runs.Exec(ctx, pod, graph.StepContainer, []string{protocol.RunnerPath, "version"}, remotecommand.StreamOptions{Stdout: io.Discard})
		return failure == nil || apierrors.IsNotFound(failure) || apierrors.IsForbidden(failure), nil
	})
	return failure
}

// heartbeats gives a byte after each interval, and ends when done is closed. The first comes early.
type heartbeats struct {
	done           <-chan struct{}
	interval, most time.Duration
}

func (h *heartbeats) Read(p []byte) (int, error) {
	select {
	case <-h.done:
		return 0, io.EOF
	case <-time.After(h.interval):
		h.interval = h.most
		return copy(p, "."), nil
	}
}

// Close takes the shell's entry out of the spec, and returns how the shell has ended. If it was left, so
// that it ends by itself, Close first waits for that. A shell that has joined an attempt may still be Open.
func (s *Shell) Close(ctx context.Context, left bool) (status v1alpha1.DebugStatus, err error) {
	run, err := s.runs.refresh(ctx, s.run)
	if err == nil && left && !shellStatus(run, s.id).Joined {
		run, err = s.runs.watch(ctx, run, func(run *v1alpha1.WorkflowRun) bool { return shellStatus(run, s.id).Phase != v1alpha1.DebugOpen })
	}
	if err != nil {
		return status, err
	}
	status = shellStatus(run, s.id)
	_, err = s.runs.patchSpec(ctx, run, func(run *v1alpha1.WorkflowRun) (specChange, error) {
		others := slices.DeleteFunc(slices.Clone(run.Spec.Debug), func(entry v1alpha1.DebugRequest) bool { return entry.ID == s.id })
		return specChange{"debug": nilIfEmpty(others)}, nil
	})
	return status, err
}
