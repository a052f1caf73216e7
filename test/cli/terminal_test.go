package cli

import (
	"bufio"
	"io"
	"os/exec"
	"strings"

	"github.com/creack/pty"
	"github.com/rogpeppe/go-internal/testscript"
)

// in-terminal FILE ARGUMENT... runs the plugin in a terminal of 100 by 30, and types the file once a shell has started.
func inTerminal(ts *testscript.TestScript, _ bool, args []string) {
	command := exec.Command("sh", append([]string{"-c", `exec kubectl reprise "$@"`, "sh"}, args[1:]...)...)
	command.Env = []string{"PATH=" + ts.Getenv("PATH"), "KUBECONFIG=" + ts.Getenv("KUBECONFIG"), "HOME=" + ts.Getenv("HOME")}
	terminal, err := pty.StartWithSize(command, &pty.Winsize{Cols: 100, Rows: 30})
	ts.Check(err)
	defer terminal.Close()
	// Reading ends with an error once the plugin has exited.
	for lines := bufio.NewScanner(io.TeeReader(terminal, ts.Stdout())); lines.Scan(); {
		if strings.HasPrefix(lines.Text(), "The step's command") {
			_, err = io.WriteString(terminal, ts.ReadFile(args[0]))
			ts.Check(err)
		}
	}
	ts.Check(command.Wait())
}
