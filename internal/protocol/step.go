package protocol

// The variables of a step that the runner's own commands read back.
const (
	WorkspaceVariable      = "REPRISE_WORKSPACE"
	OutputsVariable        = "REPRISE_OUTPUTS"
	InputsVariable         = "REPRISE_INPUTS"
	IdempotencyKeyVariable = "REPRISE_IDEMPOTENCY_KEY"
)

// SummaryVariable names the file to which a step may write Markdown for people to read.
const SummaryVariable = "REPRISE_SUMMARY"

// The exit codes of a step that have a meaning.
const (
	// ExitPause asks for a pause. `reprise pause` exits with it, so a script that stops there does just that.
	ExitPause = 75
	// ExitNotExecutable and ExitNotFound are a shell's, for a command that it cannot start.
	ExitNotExecutable = 126
	ExitNotFound      = 127
	// ExitKilled is that of a process which got SIGKILL, as one does that runs out of memory.
	ExitKilled = 137
	// ExitBrokenPipe is that of a process which got SIGPIPE.
	ExitBrokenPipe = 141
)

// TimeMeter is the meter that counts while any step runs. No step may report it.
const TimeMeter = "time"

// RunnerPath is where the runner's program is in a pod.
const RunnerPath = "/reprise/bin/reprise"
