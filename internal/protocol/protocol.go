// Package protocol defines the requests and replies between a runner and the gateway. The runner links it, so it
// imports nothing from Kubernetes. Fields are only ever added: a runner of the previous release
// must be able to finish its attempt.
package protocol

import (
	"time"

	"github.com/reprise-dev/reprise/internal/core/content"
)

// Routes, as net/http patterns. Every request carries the pod's token as a bearer token and the
// runner's session in SessionHeader.
//
// A runner repeats a request after a network error, 401, 429 or any 5xx. 403 is final and means
// that the runner is dismissed and should exit. On a blob, 404 is content.ErrMissing and 416 is
// content.ErrCorrupt. 413 means that the namespace is at its limit in the store. The body of an error is one line of text.
const (
	// RouteSync takes a Sync and answers with a Reply.
	RouteSync = "POST /v1/sync"
	// RouteProgress takes a Progress and answers 204 once it is journalled.
	RouteProgress = "POST /v1/progress"
	// RoutePutBlob stores the body, which must match the digest, and answers 204 once it is durable.
	RoutePutBlob = "PUT /v1/blobs/{digest}"
	// RouteGetBlob returns the bytes named by the query parameters offset and length.
	RouteGetBlob = "GET /v1/blobs/{digest}"
	// RoutePutLog stores the part of a running attempt's log that starts at a byte offset,
	// replacing an earlier part at that offset. The parts in order are the log so far.
	RoutePutLog = "PUT /v1/logs/{attempt}/{offset}"
	// RouteImage returns the id of the step's image as the pod's node reports it, or 503 until it does.
	RouteImage = "GET /v1/image"
)

const (
	// SessionHeader carries a random secret that only the runner's process knows. A step can read
	// the pod's token, so the token alone does not authenticate a runner.
	SessionHeader = "Reprise-Session"
	// ServerName is the name in the gateway's certificate, whatever its address.
	ServerName = "gateway.reprise.dev"
	// Audience is the audience of a pod's token.
	Audience = "reprise.dev/gateway"
	// HoldLimit is how long the gateway holds a request before it asks the runner to repeat it.
	HoldLimit = 20 * time.Second
)

// Limits on what one attempt may report.
const (
	MaxOutputs     = 256
	MaxOutputSize  = 32 << 20
	MaxOutputsSize = 64 << 20
	// MaxSecretSpans bounds the places in one output that are recorded as secret.
	MaxSecretSpans = 16
	// MaxOutputValues bounds the lines or JSON values of an output, each of which costs the manager far more than its text.
	MaxOutputValues = 1_000_000
	MaxNotes        = 50
	MaxNoteSize     = 4 << 10
	MaxMeters       = 32
	MaxMessageSize  = 1 << 10
	MaxTailSize     = 4 << 10
	MaxFindings     = 500
	MaxFindingSize  = 64 << 10
	// MaxFindingsSize bounds the text of an attempt's findings together.
	MaxFindingsSize = 256 << 10
	// LogHeadSize and LogTailSize are the parts of a long log that are kept.
	LogHeadSize = 12 << 20
	LogTailSize = 4 << 20
)

// AttemptID identifies an attempt within its journal: the position of the event that started it.
type AttemptID int64

// Sync reports the runner's last attempt, if it has had one, and asks for the next. The runner
// repeats it unchanged, but for Leaving and Prefetching, until the reply assigns work or dismisses it.
type Sync struct {
	Report *Report `json:"report,omitempty"`
	// Leaving says that the runner takes no more work: the next step could tell that its pod was
	// used, or the pod is shutting down.
	Leaving bool `json:"leaving,omitempty"`
	// Trace says what the attempt left behind in the pod, if that is why the runner leaves.
	Trace string `json:"trace,omitempty"`
	// Taker is the UID of the run that took the pod from a pool, if one did.
	Taker string `json:"taker,omitempty"`
	// Prefetching says that the runner has been told which files to fetch while it waits.
	Prefetching bool `json:"prefetching,omitempty"`
}

// Reply answers a Sync. An assignment or a dismissal implies that the Sync's report is journalled; with neither,
// the runner repeats the Sync at once.
type Reply struct {
	Assignment *Assignment `json:"assignment,omitempty"`
	Dismissed  bool        `json:"dismissed,omitempty"`
	// Prefetch is a tree that the runner's first work will likely resemble.
	Prefetch content.Ref `json:"prefetch,omitzero"`
}

// Assignment is one attempt, already journalled. With none of Script, Command and ImageEntrypoint it
// only checks Requires.
type Assignment struct {
	Attempt AttemptID `json:"attempt"`
	// Title names the attempt to people, in the pod's own log.
	Title   string   `json:"title"`
	Script  string   `json:"script,omitempty"`
	Command []string `json:"command,omitempty"`
	// ImageEntrypoint says that Command holds only arguments for the image's entrypoint. Without any
	// the image's default arguments apply.
	ImageEntrypoint bool   `json:"imageEntrypoint,omitempty"`
	Launch          Launch `json:"launch,omitzero"`
	// Requires lists programs that must be on the step's PATH.
	Requires []string `json:"requires,omitempty"`
	// Env holds NAME=value pairs, which win over the container's environment.
	Env []string `json:"env,omitempty"`
	// Inputs holds the `with` values: each a file, and a variable too when it fits one.
	Inputs map[string][]byte `json:"inputs,omitempty"`
	// SecretInputs names the inputs that were computed from secret outputs, and SecretOutputs holds
	// those outputs. The runner masks both.
	SecretInputs  []string        `json:"secretInputs,omitempty"`
	SecretOutputs []content.Value `json:"secretOutputs,omitempty"`
	// Outputs is the contract that a successful command must meet.
	Outputs []Output `json:"outputs,omitempty"`
	// Reports holds patterns for the JUnit files that the command writes.
	Reports []string `json:"reports,omitempty"`
	// Timeout limits the command alone. Zero is no limit.
	Timeout time.Duration `json:"timeout,omitempty"`

	// Files is the tree to start from. Zero is an empty workspace.
	Files content.Ref `json:"files,omitzero"`
	// Selection is the part of Files and of Baseline that the command is given, if not all.
	Selection *Selection `json:"selection,omitempty"`
	// Caches holds the folders that the command finds as earlier attempts and runs have left them.
	Caches []Cache `json:"caches,omitempty"`
	// Memoize keeps from the command what differs from run to run, and asks for a MemoReport. There is a Selection.
	Memoize bool `json:"memoize,omitempty"`
	// Exclude holds gitignore patterns for paths that are not saved.
	Exclude []string `json:"exclude,omitempty"`
	// SizeLimit is the most bytes that a saved workspace may hold.
	SizeLimit int64 `json:"sizeLimit,omitempty"`
	// DiscardFiles says that the attempt's changes to the workspace are not saved.
	DiscardFiles bool `json:"discardFiles,omitempty"`
	// Baseline is the tree with which the files are compared to find the changed paths.
	Baseline content.Ref `json:"baseline,omitzero"`
	// MustChange holds patterns, each of which must match a path that differs from Baseline after a success.
	MustChange []string `json:"mustChange,omitempty"`
	// Check is set if the command judges the files, and so may report findings.
	Check *Check `json:"check,omitempty"`
	// CaptureLastLine asks for the last line of standard output in the report.
	CaptureLastLine bool `json:"verdict,omitempty"`
	// CaptureAll asks for all of standard output in the report's Stdout: trimmed if that leaves one
	// short line, and otherwise as a digest.
	CaptureAll bool `json:"reading,omitempty"`
	// Git is the run's repository, if it has one. Git commands get the pod's credentials for it, if it has any.
	Git *Git `json:"git,omitempty"`
	// Shell says that the command is only put in place. The attempt lasts for as long as a person's shell is in the pod.
	Shell bool `json:"shell,omitempty"`
	// LastInPod says that the pod will not be reused, so the runner need not examine it.
	LastInPod bool `json:"lastInPod,omitempty"`

	LongStep

	IdempotencyKey string  `json:"idempotencyKey,omitempty"`
	Context        Context `json:"context"`
}

// Launch says how a script or a command is started.
type Launch struct {
	// WorkingDir is absolute, or relative to the workspace.
	WorkingDir string `json:"workingDir,omitempty"`
	// Wrap starts it through the image's entrypoint.
	Wrap bool `json:"wrap,omitempty"`
	// ExpandEnv replaces $(NAME) in the values of Assignment.Env.
	ExpandEnv bool `json:"expandEnv,omitempty"`
}

// Check is what a check is about.
type Check struct {
	// Paths holds patterns. Without any it is about all but .git and what git ignores.
	Paths []string `json:"paths,omitempty"`
	// Coverage says that a pass must list each changed path of those in the output CoverageOutput.
	Coverage bool `json:"coverage,omitempty"`
}

// CoverageOutput is the output in which a check lists the paths that it has looked at, one to a line.
const CoverageOutput = "coverage"

// Finding is one objection of a check.
type Finding struct {
	// ID stays the same from round to round. The manager makes one if the check gives none.
	ID         string `json:"id,omitempty"`
	Location   string `json:"location,omitempty"`
	Message    string `json:"message"`
	Deferrable bool   `json:"deferrable,omitempty"`
	// Fix names the step that should fix it.
	Fix string `json:"fix,omitempty"`
}

// OpenFinding is a finding whose check has not passed since.
type OpenFinding struct {
	Finding
	Check string `json:"check"`
	// Reports counts the refusals that had it, and Latest says that the last one did.
	Reports int  `json:"reports"`
	Latest  bool `json:"latest"`
}

// Context becomes the file $REPRISE_CONTEXT, in which the values of Last.Outputs are plain strings.
// The runner adds the paths that differ between the baseline and the files that the attempt starts from.
type Context struct {
	Run  string `json:"run,omitempty"`
	Step string `json:"step"`
	Item string `json:"item,omitempty"`
	// Attempt counts the attempts of this task from 1.
	Attempt int          `json:"attempt,omitempty"`
	Last    *LastAttempt `json:"last,omitempty"`
	Notes   []Note       `json:"notes,omitempty"`
	// Round counts the fix rounds that this step has been sent into.
	Round    int           `json:"round,omitempty"`
	Findings []OpenFinding `json:"findings,omitempty"`
	// Budget holds what is left of each meter that has a limit, the step's or the run's. TimeMeter is in seconds.
	Budget map[string]float64 `json:"budget,omitempty"`
}

// LastAttempt tells an attempt how the one before it ended.
type LastAttempt struct {
	Error    string                   `json:"error"`
	ExitCode int                      `json:"exitCode,omitempty"`
	LogTail  string                   `json:"logTail,omitempty"`
	Outputs  map[string]content.Value `json:"outputs,omitempty"`
}

// Note is text that a step or a person has left for later attempts.
type Note struct {
	Step string `json:"step,omitempty"`
	By   string `json:"by,omitempty"`
	Text string `json:"text"`
}

// Progress is all that an attempt has declared so far. Each one replaces the one before.
type Progress struct {
	Attempt AttemptID `json:"attempt"`
	// Serial grows with each change, so that a late or repeated Progress is recognised.
	Serial int `json:"serial,omitempty"`
	// Usage holds this attempt's totals by meter.
	Usage map[string]float64 `json:"usage,omitempty"`
	Notes []string           `json:"notes,omitempty"`
	// Records holds what `reprise record` has put on record, by key.
	Records map[string]string `json:"records,omitempty"`
	// SavePoint is the tree at the last `reprise save`.
	SavePoint *content.Ref `json:"savePoint,omitempty"`
	// SavePointHome is the kept part of $HOME at that point.
	SavePointHome Home `json:"savePointHome,omitempty"`
	// Periodic is the last save of SaveEvery, unless a `reprise save` has followed it.
	Periodic *Snapshot `json:"periodic,omitempty"`
	// Succeeded says that the command has exited with 0 and its files are on their way.
	Succeeded bool `json:"succeeded,omitempty"`
	// CacheSaves is sent once and alone, when the attempt's caches are saved. That may be after its report.
	CacheSaves []CacheSave `json:"cacheSaves,omitempty"`
}

// Outcome says how an attempt ended.
type Outcome string

// The outcomes that a runner reports.
const (
	// Succeeded means exit 0, the outputs meet their contract, and the files are saved.
	Succeeded Outcome = "Succeeded"
	// Failed means another exit code, or a signal (128 plus its number).
	Failed Outcome = "Failed"
	// TimedOut means that the runner stopped the command at its timeout.
	TimedOut Outcome = "TimedOut"
	// OverBudget means that the command reached the end of its Allowance, whatever it exited with.
	OverBudget Outcome = "OverBudget"
	// OutOfMemory means that the command failed and the kernel killed one of its processes.
	OutOfMemory Outcome = "OutOfMemory"
	// BadOutputs means exit 0 with outputs that break their contract or a limit.
	BadOutputs Outcome = "BadOutputs"
	// Unsaved means exit 0, but the files could not be saved: too large, unreadable, or no time left.
	Unsaved Outcome = "Unsaved"
	// Interrupted means that the pod was told to stop while the command ran, whatever it exited with.
	Interrupted Outcome = "Interrupted"
	// MissingProgram means that a required program, the shell or the command does not exist, so
	// the command never began.
	MissingProgram Outcome = "MissingProgram"
	// Unprepared means that the files or inputs could not be put in place, so the command never began.
	Unprepared Outcome = "Unprepared"
	// Returned means that the pod was told to stop before the command began.
	Returned Outcome = "Returned"
	// Disconnected means that nobody entered a debug shell, or that its client fell silent.
	Disconnected Outcome = "Disconnected"
)

// Report ends an attempt. Every blob that it names is durable, and its text is masked.
type Report struct {
	Progress
	Outcome  Outcome `json:"outcome"`
	ExitCode int     `json:"exitCode,omitempty"`
	// Message gives the cause as a clause, such as "exit code 3", unless the outcome is Succeeded.
	Message string `json:"message,omitempty"`
	// Damaged is the blob that was missing or altered, if that left the attempt Unprepared.
	Damaged content.Digest `json:"damaged,omitempty"`
	// OverLimit says that the store refused some of what the attempt left, because its namespace is at its limit.
	OverLimit bool `json:"overLimit,omitempty"`
	// OutOfTime says that the pod was told to stop, and its grace period ended the saving. The API server may not show that.
	OutOfTime bool `json:"outOfTime,omitempty"`
	// Restore is how long it took to put the files and inputs in place.
	Restore time.Duration `json:"restore,omitempty"`
	// Duration is how long the command ran.
	Duration time.Duration `json:"duration,omitempty"`
	// Files is the tree that the attempt left, or nil if none was saved.
	Files *content.Ref `json:"files,omitempty"`
	// Home holds the paths of KeepHome as the attempt left them, if they were saved.
	Home Home `json:"home,omitempty"`
	// Memo is set for a success of an assignment with Memoize.
	Memo *MemoReport `json:"memo,omitempty"`
	// Outputs holds what the command wrote, also when it failed.
	Outputs map[string]content.Value `json:"outputs,omitempty"`
	// Reports is set if the command wrote a summary, or its assignment has Reports.
	Reports *Reports `json:"reports,omitempty"`
	// Log is the whole log, capped. LogTail is its end, as valid UTF-8.
	Log     content.Value `json:"log,omitzero"`
	LogTail string        `json:"logTail,omitempty"`
	// Pause is set if the step called `reprise pause`.
	Pause  *PauseRequest `json:"pause,omitempty"`
	Stdout string        `json:"verdict,omitempty"`
	// Findings holds what a check reported with `reprise finding`.
	Findings []Finding `json:"findings,omitempty"`
	// Untouched holds the patterns of MustChange that matched no change. The outcome is then BadOutputs.
	Untouched []string `json:"untouched,omitempty"`
	// Caches says what the attempt found in each of its caches.
	Caches []CacheUse `json:"caches,omitempty"`
}

// PauseRequest is a step's request to pause.
type PauseRequest struct {
	Message string    `json:"message,omitempty"`
	Until   time.Time `json:"until,omitzero"`
}
