package protocol

import (
	"encoding/json"
	"fmt"
	"os"
	"time"

	"github.com/reprise-dev/reprise/internal/core/content"
)

const (
	// ConfigVariable is the environment variable that holds a runner's Config as JSON.
	ConfigVariable = "REPRISE_RUNNER"
	// SecretPrefix starts the names of variables that repeat a Secret's values for the runner to
	// mask. The step does not see them.
	SecretPrefix = "REPRISE_MASK_"
)

// Config is what a pod tells its runner.
type Config struct {
	// Gateways holds host:port addresses of the one gateway, to be tried in turn.
	Gateways []string `json:"gateways"`
	// CA is the PEM certificate that signed the gateway's.
	CA string `json:"ca"`
	// TokenFile holds the pod's token, which the kubelet renews.
	TokenFile string `json:"tokenFile"`
	// Root is an empty folder that belongs to the pod, for the workspace and all else that a step is given.
	Root string `json:"root"`
	// Scratch lists other folders that belong to the pod and are emptied between steps.
	Scratch []string `json:"scratch,omitempty"`
	// Volumes lists the mounts that are neither emptied nor watched between steps: the user's own,
	// and the termination log.
	Volumes []string `json:"volumes,omitempty"`
	// SecretPaths lists files and folders whose contents are masked.
	SecretPaths []string `json:"secretPaths,omitempty"`
	// GitSecret is the folder in which the Secret of the run's repository is mounted, if it is.
	GitSecret string `json:"gitSecret,omitempty"`
	// Entrypoint is the file that holds the image's Entrypoint, if the pod's steps use that.
	Entrypoint string `json:"entrypoint,omitempty"`
	// Files is the tree that `reprise prepare` restores, if other containers share the workspace.
	Files *content.Ref `json:"files,omitempty"`
	// Selection is the part of Files that it restores, if not all.
	Selection *Selection `json:"selection,omitempty"`
	// Folders lists the folders in the workspace that `reprise prepare` makes.
	Folders []string `json:"folders,omitempty"`
	// Standby is set in a pool's pod, whose runner first waits for a run to take it.
	Standby *StandbyConfig `json:"standby,omitempty"`
	// TerminationLog is the file that the kubelet copies into the pod's status.
	TerminationLog string `json:"terminationLog,omitempty"`
	// Grace is the time from SIGTERM to SIGKILL when the pod is deleted.
	Grace time.Duration `json:"grace"`
	// Listener is set in the pod of a webhook, which has no runner and no Root.
	Listener *ListenerConfig `json:"listener,omitempty"`
	// SharedHost says that the runner is an ordinary process with no root filesystem of its own.
	// It then touches nothing outside Root and Scratch.
	SharedHost bool `json:"sharedHost,omitempty"`
}

// ReadConfig returns the Config in this process's environment.
func ReadConfig() (config Config, _ error) {
	if err := json.Unmarshal([]byte(os.Getenv(ConfigVariable)), &config); err != nil {
		return Config{}, fmt.Errorf("reading %s: %w", ConfigVariable, err)
	}
	return config, nil
}

// Entrypoint is what an image says of how to start it.
type Entrypoint struct {
	Command []string `json:"command,omitempty"`
	// DefaultArgs is the image's CMD.
	DefaultArgs []string `json:"defaultArgs,omitempty"`
	WorkingDir  string   `json:"workingDir,omitempty"`
}

// SucceededMessage is what a runner writes to its termination log between a command's success
// and its report, so that a pod which dies in between is not taken for unfinished work.
func SucceededMessage(attempt AttemptID) string {
	return fmt.Sprintf("the command of attempt %d succeeded", attempt)
}

// StartingMessage is what a runner writes to the pod's log before the output of an attempt.
func StartingMessage(title string) string { return "starting " + title }
