// Command kubectl-reprise is the kubectl plugin of Reprise. Under the name kubectl_complete-reprise
// it completes the plugin's arguments for kubectl.
package main

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/moby/term"
	"github.com/spf13/cobra"
	"k8s.io/cli-runtime/pkg/genericiooptions"
	_ "k8s.io/client-go/plugin/pkg/client/auth" // Reads every kubeconfig that kubectl does.

	"github.com/reprise-dev/reprise/internal/plugin/cli"
	release "github.com/reprise-dev/reprise/internal/version"
)

// version is set by the linker.
var version = release.Unknown

func main() {
	args := os.Args[1:]
	if strings.HasPrefix(filepath.Base(os.Args[0]), "kubectl_complete-") {
		args = append([]string{cobra.ShellCompRequestCmd}, args...)
	}
	// These streams make a Windows console understand the escapes of the live view.
	_, out, errOut := term.StdStreams()
	os.Exit(cli.Main(context.Background(), release.Of(version), args, genericiooptions.IOStreams{In: os.Stdin, Out: out, ErrOut: errOut}))
}
