// Command reprise is the runner of a step's pod, and the program with which a step talks to it.
package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/reprise-dev/reprise/internal/protocol"
	"github.com/reprise-dev/reprise/internal/runner"
	"github.com/reprise-dev/reprise/internal/runner/git"
	release "github.com/reprise-dev/reprise/internal/version"
)

// version is set by the linker.
var version = release.Unknown

const (
	exitFailure = 1
	exitUsage   = 64
)

const help = `Inside a step:
  reprise pause [--until TIME | --for DURATION] [MESSAGE]
                                 pause the run and exit with 75; TIME is RFC 3339, or seconds since 1970
  reprise usage METER=AMOUNT...  add to what this attempt has spent
  reprise note [TEXT]            leave a note for later attempts and steps; without TEXT, read stdin
  reprise record KEY=VALUE...    put a fact, such as a tool's version, in the ledger
  reprise save                   save the workspace as the point that a new attempt starts from
  reprise finding [--id ID] [--location PLACE] [--deferrable] [--fix STEP] [MESSAGE]
                                 in a check, object to the files; without MESSAGE, read stdin
  reprise baseline               print the path of a copy of the files that changes are told against
  reprise version                print the version

For the pod:
  reprise install DIR            copy this program to DIR/reprise
  reprise prepare                fill the workspace before the pod's other containers start
  reprise launch FILE            start a step from within the image's entrypoint
  reprise serve                  run the steps that the gateway assigns
  reprise shell [--] [COMMAND]   under kubectl exec, become a shell with the step's variables and folder
  reprise heartbeat ID           pass on the signs of life of a shell's client
  reprise idle                   wait, in place of the step that a debug shell is about
  reprise git checkout|head|sync|purge
                                 act on the run's repository
  reprise webhook                send the request of a hook
`

var commands = map[string]func(args []string) error{
	"install":   install,
	"prepare":   prepare,
	"launch":    launch,
	"serve":     serve,
	"shell":     shell,
	"heartbeat": heartbeat,
	"idle":      idleInPod,
	"git":       gitCommand,
	"webhook":   sendWebhook,
	"pause":     pause,
	"usage":     usage,
	"note":      note,
	"record":    record,
	"save":      save,
	"finding":   finding,
	"baseline":  baseline,
	"version":   printVersion,
	"--version": printVersion,
	"help":      printHelp,
	"--help":    printHelp,
	"-h":        printHelp,
}

// errPaused is how pause succeeds.
var errPaused = errors.New("paused")

// usageError is a mistake in the command line.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

func main() {
	os.Exit(run(os.Args[1:]))
}

func run(args []string) int {
	if len(args) == 0 {
		fmt.Fprint(os.Stderr, help)
		return exitUsage
	}
	name, args := args[0], args[1:]
	command, ok := commands[name]
	if !ok {
		fmt.Fprintf(os.Stderr, "reprise: %q is not a command\n\n%s", name, help)
		return exitUsage
	}
	if len(args) == 1 && (args[0] == "--help" || args[0] == "-h") {
		command = printHelp
	}

	err := command(args)
	switch _, misused := errors.AsType[usageError](err); {
	case err == nil:
		return 0
	case errors.Is(err, errPaused):
		return protocol.ExitPause
	case misused:
		fmt.Fprintf(os.Stderr, "reprise %s: %v; see reprise help\n", name, err)
		return exitUsage
	default:
		fmt.Fprintf(os.Stderr, "reprise %s: %v\n", name, err)
		return exitCodeOf(err)
	}
}

func exitCodeOf(failure error) int {
	switch _, conflict := errors.AsType[*git.ConflictError](failure); {
	case conflict:
		return protocol.ExitConflict
	case errors.Is(failure, git.ErrNoProgram), errors.Is(failure, runner.ErrNoProgram):
		return protocol.ExitNotFound
	default:
		return exitFailure
	}
}

func printVersion(args []string) error {
	if err := noArguments(args); err != nil {
		return err
	}
	_, err := fmt.Println(release.Of(version))
	return err
}

func printHelp([]string) error {
	_, err := fmt.Print(help)
	return err
}

func noArguments(args []string) error {
	if len(args) > 0 {
		return usagef("it takes no arguments")
	}
	return nil
}
