package runner

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/reprise-dev/reprise/internal/protocol"
	"github.com/reprise-dev/reprise/internal/runner/client"
)

// A pool's pod reads Secrets into its variables long before a step uses them, and the manager may not read Secrets
// to see whether they have changed. So the pod also mounts them beside the label that names its run. When a run takes
// the pod the kubelet writes those folders anew, and once they show the run's name they are as fresh as a new pod's.

const (
	// refreshLimit is how long the kubelet may take to do that. Past it, a new pod is quicker.
	refreshLimit    = 3 * time.Second
	refreshInterval = 5 * time.Millisecond
)

var errSecretsChanged = errors.New("a Secret has changed since the pod started")

// secretsSumFile passes the digest of the Secrets from `reprise prepare` to the runner. The runner's own start would
// be too late for it, since the kubelet has read the container's variables by then.
func secretsSumFile(config protocol.Config) string { return filepath.Join(config.Root, "secrets.sum") }

// recordSecrets leaves the digest of the pod's Secrets for the runner.
func recordSecrets(ctx context.Context, config protocol.Config) error {
	if !config.Standby.WatchesSecrets() {
		return nil
	}
	sum, err := awaitSecrets(ctx, config.Standby.Secrets, "")
	if err != nil {
		return err
	}
	return os.WriteFile(secretsSumFile(config), []byte(sum), 0o600)
}

// collectSecretsSum returns what recordSecrets has left, and removes it so that no step finds it.
func collectSecretsSum(config protocol.Config) (string, error) {
	if !config.Standby.WatchesSecrets() {
		return "", nil
	}
	sum, err := os.ReadFile(secretsSumFile(config))
	if err != nil {
		return "", err
	}
	return string(sum), os.Remove(secretsSumFile(config))
}

// standBy waits until a run takes a pool's pod, and returns the first message for that run. The pod leaves at once if its
// Secrets have changed. If they do before a run takes it, or it is told to stop, standBy returns client.ErrDismissed.
func (r *runner) standBy(secretsSum string) (protocol.Sync, error) {
	if r.config.Standby == nil {
		return protocol.Sync{}, nil
	}
	for ctx := r.shutdown.running; ; {
		taker, err := r.gateway.Standby(ctx, protocol.Standby{})
		if err != nil && r.shutdown.begun() {
			return protocol.Sync{}, client.ErrDismissed
		} else if err != nil {
			return protocol.Sync{}, err
		}
		sum, err := awaitSecrets(ctx, r.config.Standby.Secrets, taker.Name)
		if err == nil && sum != secretsSum {
			err = errSecretsChanged
		}
		if err != nil && !r.shutdown.begun() {
			r.console.printf("this pod is not used: %v", err)
			_, _ = r.gateway.Standby(ctx, protocol.Standby{Outdated: true}) // the other pods would find out for themselves
		}
		if r.taker = taker.UID; taker.UID != "" {
			return protocol.Sync{Leaving: err != nil}, nil
		} else if err != nil {
			return protocol.Sync{}, client.ErrDismissed
		}
	}
}

// awaitSecrets returns a digest of the Secrets in some folders once these name a run, or at once if run is empty.
func awaitSecrets(ctx context.Context, folders []string, run string) (string, error) {
	for deadline := time.Now().Add(refreshLimit); ; time.Sleep(refreshInterval) {
		// Reading also fails while the kubelet replaces the files.
		if sum, err := sumSecrets(folders, run); err == nil || ctx.Err() != nil || time.Now().After(deadline) {
			return sum, err
		}
	}
}

func sumSecrets(folders []string, run string) (string, error) {
	var sums []byte
	for _, folder := range folders {
		// The kubelet switches this link from one whole version of the folder to the next.
		version, err := filepath.EvalSymlinks(filepath.Join(folder, "..data"))
		if err != nil {
			return "", err
		}
		if taken, _ := os.ReadFile(filepath.Join(version, protocol.TakenFile)); run != "" && string(taken) != run {
			return "", fmt.Errorf("the kubelet has not refreshed the pod's Secrets within %v", refreshLimit)
		}
		sum, err := sumKeys(version)
		if err != nil {
			return "", err
		}
		// A version is removed only after the link has moved on, so one that is still linked was read whole.
		if now, _ := filepath.EvalSymlinks(filepath.Join(folder, "..data")); now != version {
			return "", errSecretsChanged
		}
		sums = append(sums, sum...)
	}
	return fmt.Sprintf("%x", sums), nil
}

func sumKeys(folder string) ([]byte, error) {
	keys, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	sum := sha256.New()
	for _, key := range keys {
		if key.Name() == protocol.TakenFile {
			continue
		}
		value, err := os.ReadFile(filepath.Join(folder, key.Name()))
		if err != nil {
			return nil, err
		}
		fmt.Fprintf(sum, "%s %x\n", key.Name(), sha256.Sum256(value))
	}
	return sum.Sum(nil), nil
}
