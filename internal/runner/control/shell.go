package control

import "time"

// Shell is a process that a person has started in the pod, and that is about to become their shell.
type Shell struct {
	// ID is what its heartbeats name.
	ID  string `json:"id"`
	PID int    `json:"pid"`
	// Patience is how long it may go without a heartbeat before it is hung up.
	Patience time.Duration `json:"patience"`
}

// Heartbeat says that the client of a shell is still there. PID is the process that listens to that client.
type Heartbeat struct {
	ID  string `json:"id"`
	PID int    `json:"pid"`
}

// Setup is the answer to a Shell, as JSON.
type Setup struct {
	Env []string `json:"env"`
	Dir string   `json:"dir"`
	// Command is what the step runs, if that is known.
	Command []string `json:"command,omitempty"`
}
