// Package cli is the kubectl plugin: its commands, their flags, and how views look in a terminal.
package cli

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/cli-runtime/pkg/genericclioptions"
	"k8s.io/cli-runtime/pkg/genericiooptions"
	"k8s.io/client-go/rest"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/reprise-dev/reprise/internal/plugin/operate"
	"github.com/reprise-dev/reprise/internal/plugin/remote"
	"github.com/reprise-dev/reprise/internal/plugin/view"
)

const about = `Start, watch and resume the runs of Reprise, and read their logs and files.

Exit codes:
    0  done; a run that was followed succeeded
    1  the run was abandoned or cancelled; or verify, reproduce or compare found a difference
   64  wrong usage, no such run, or checkpoints exist and neither --resume nor --fresh was given
   65  the resume was rejected
   69  a program that a step needs is missing
   70  internal error, or the cluster cannot be reached
   75  the run is paused; or clean on a live run
   78  invalid spec or configuration, missing rights included
  130  interrupted; the run goes on`

// plugin is what all commands share.
type plugin struct {
	// streams are as the user gave them. Only logs, files and the live view write to them directly.
	streams genericiooptions.IOStreams
	// out and errOut show control characters in place of obeying them.
	out, errOut io.Writer

	kube   *genericclioptions.ConfigFlags
	format format
}

// Main runs the plugin and returns its exit code.
func Main(ctx context.Context, version string, args []string, streams genericiooptions.IOStreams) int {
	ctrllog.SetLogger(logr.Discard())
	p := &plugin{streams: streams, out: escapingWriter{streams.Out}, errOut: escapingWriter{streams.ErrOut}, kube: genericclioptions.NewConfigFlags(true)}
	root := p.command(version)
	root.SetArgs(args)
	understood := false
	for pending := root.Commands(); len(pending) > 0; {
		command := pending[0]
		pending = slices.Concat(pending[1:], command.Commands())
		run := command.RunE
		command.RunE = func(command *cobra.Command, args []string) error {
			understood = true
			return run(command, args)
		}
	}
	command, err := root.ExecuteContextC(ctx)
	if err != nil && !understood {
		err = view.BadRequest("%v\nSee %s --help.", err, command.CommandPath())
	}
	return p.exit(err)
}

func (p *plugin) command(version string) *cobra.Command {
	root := &cobra.Command{
		Use: "kubectl-reprise", Long: about, Version: version,
		Annotations:   map[string]string{cobra.CommandDisplayNameAnnotation: "kubectl reprise"},
		SilenceErrors: true, SilenceUsage: true,
		CompletionOptions: cobra.CompletionOptions{DisableDefaultCmd: true},
	}
	root.SetOut(p.out)
	root.SetErr(p.errOut)
	p.kube.AddFlags(root.PersistentFlags())
	root.AddCommand(p.runCommand(), p.resumeCommand(), p.statusCommand(), p.lsCommand(), p.templatesCommand(), p.locksCommand(), p.historyCommand(),
		p.debugCommand(), p.noteCommand(),
		p.logsCommand(), p.cpCommand(), p.suspendCommand(), p.cancelCommand(), p.lintCommand(), p.cleanCommand(), p.cacheCommand(), p.duCommand(),
		p.verifyCommand(), p.forkCommand(), p.reproduceCommand(), p.compareCommand(), p.uiCommand(), p.versionCommand())
	// The kubeconfig flags would bury a command's own, so only the top lists them.
	usage := strings.Replace(root.UsageTemplate(), "{{.InheritedFlags.FlagUsages | trimTrailingWhitespaces}}",
		"  Those of kubectl, such as -n and --context. See kubectl reprise --help.", 1)
	root.SetUsageTemplate(usage)
	return root
}

// configError reports a kubeconfig that cannot be used.
type configError struct{ error }

// connect returns the user's cluster and namespace.
func (p *plugin) connect() (operate.Runs, string, error) {
	namespace, _, err := p.kube.ToRawKubeConfigLoader().Namespace()
	if err != nil {
		return operate.Runs{}, "", configError{err}
	}
	config, err := p.kube.ToRESTConfig()
	if err != nil {
		return operate.Runs{}, "", configError{err}
	}
	config.WarningHandler = rest.NewWarningWriter(p.errOut, rest.WarningWriterOptions{Deduplicate: true})
	cluster, err := remote.Connect(config)
	if err != nil {
		return operate.Runs{}, "", configError{fmt.Errorf("using the kubeconfig: %w", err)}
	}
	return operate.Runs{Source: view.Source{Cluster: cluster}}, namespace, nil
}

// target is the run that a command names.
type target struct {
	operate.Runs
	key types.NamespacedName
}

func (p *plugin) target(name string) (target, error) {
	if validation.IsDNS1123Subdomain(name) != nil {
		return target{}, view.BadRequest("%q is not the name of a run", name)
	}
	runs, namespace, err := p.connect()
	return target{runs, types.NamespacedName{Namespace: namespace, Name: name}}, err
}

// onRun returns the body of a command whose first argument is a run. do gets the other arguments.
func (p *plugin) onRun(do func(ctx context.Context, t target, args []string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		t, err := p.target(args[0])
		if err != nil {
			return err
		}
		return do(command.Context(), t, args[1:])
	}
}

// optional returns the first argument, if there is one.
func optional(args []string) string {
	if len(args) == 0 {
		return ""
	}
	return args[0]
}

// must is for the errors with which cobra reports a flag's name that was misspelt in this package.
func must(err error) {
	if err != nil {
		panic(err)
	}
}
