package cli

import (
	"context"
	"fmt"
	"os"
	"os/signal"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/plugin/ui"
	"github.com/reprise-dev/reprise/internal/plugin/view"
)

func (p *plugin) uiCommand() *cobra.Command {
	var options ui.Options
	command := &cobra.Command{
		Use:   "ui",
		Short: "Serve a web page for runs on this machine",
		Long: `Print a private address on this machine, and serve a page there with your own rights until Ctrl-C.
It lists the runs of all namespaces, or of one if you name it or may list no others.`,
		Example: `  kubectl reprise ui
  kubectl reprise ui -n team-a --port 8001`,
		Args: cobra.NoArgs, ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(command *cobra.Command, _ []string) error {
			ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt)
			defer stop()
			return p.serveUI(ctx, options)
		},
	}
	command.Flags().IntVar(&options.Port, "port", 0, "The `PORT` on 127.0.0.1; the default is any that is free")
	return command
}

func (p *plugin) serveUI(ctx context.Context, options ui.Options) error {
	runs, namespace, err := p.connect()
	if err != nil {
		return err
	}
	mayList := func() error {
		return runs.API.List(ctx, &v1alpha1.WorkflowRunList{}, client.InNamespace(options.Namespace), client.Limit(1))
	}
	options.Namespace = *p.kube.Namespace
	if err = mayList(); apierrors.IsForbidden(err) {
		options.Namespace = namespace
		err = mayList()
	}
	if err != nil {
		return err
	}
	server, err := ui.Listen(ctx, runs, options)
	if err != nil {
		return view.BadRequest("%v", err)
	}
	fmt.Fprintln(p.out, server.URL())
	fmt.Fprintln(p.errOut, "Open that address, and keep it to yourself: it acts with your rights. Ctrl-C stops it.")
	return server.Serve(ctx)
}
