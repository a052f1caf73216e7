package cli

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"strings"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/link"
	"github.com/reprise-dev/reprise/internal/plugin/ui"
	"github.com/reprise-dev/reprise/internal/plugin/view"
)

func (p *plugin) uiCommand() *cobra.Command {
	var options ui.Options
	command := &cobra.Command{
		Use:   "ui [RUN [STEP] | LINK]",
		Short: "Serve a web page for runs on this machine",
		Long: `Print a private address on this machine, and serve a page there with your own rights until Ctrl-C.
It lists the runs of all namespaces, or of one if you name it or may list no others. With a run, a path in it,
or a link that someone has copied from their page, the address leads there.`,
		Example: `  kubectl reprise ui
  kubectl reprise ui -n team-a --port 8001
  kubectl reprise ui screen 'sample[s1]/align'`,
		Args: cobra.MaximumNArgs(2), ValidArgsFunction: completeArguments(p.completeRuns, p.completeSteps),
		RunE: func(command *cobra.Command, args []string) error {
			ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt)
			defer stop()
			return p.serveUI(ctx, options, args)
		},
	}
	command.Flags().IntVar(&options.Port, "port", 0, "The `PORT` on 127.0.0.1; the default is any that is free")
	return command
}

func (p *plugin) serveUI(ctx context.Context, options ui.Options, args []string) error {
	runs, namespace, err := p.connect()
	if err != nil {
		return err
	}
	mayList := func() error {
		return runs.API.List(ctx, &v1alpha1.WorkflowRunList{}, client.InNamespace(options.Namespace), client.Limit(1))
	}
	options.Namespace, options.DefaultNamespace = *p.kube.Namespace, namespace
	if err = mayList(); apierrors.IsForbidden(err) {
		options.Namespace = namespace
		err = mayList()
	}
	if _, isLink := linkIn(args); err != nil && (!isLink || !apierrors.IsForbidden(err)) { // a link names its own namespace
		return err
	}
	address, err := p.addressIn(ctx, args)
	if err != nil {
		return err
	}
	server, err := ui.Listen(ctx, runs, options)
	if err != nil {
		return view.BadRequest("%v", err)
	}
	fmt.Fprintln(p.out, address(server.URL()))
	fmt.Fprintln(p.errOut, "Open that address, and keep it to yourself: it acts with your rights. Ctrl-C stops it.")
	return server.Serve(ctx)
}

// linkIn returns the fragment of a link, if the arguments are one.
func linkIn(args []string) (fragment string, isLink bool) {
	_, fragment, isLink = strings.Cut(optional(args), "#/")
	return "#/" + fragment, isLink && len(args) == 1
}

// addressIn returns a function that adds to the page's address the place that the arguments name.
func (p *plugin) addressIn(ctx context.Context, args []string) (func(page string) string, error) {
	if fragment, isLink := linkIn(args); isLink {
		return func(page string) string { return page + fragment }, nil
	} else if len(args) == 0 {
		return func(page string) string { return page }, nil
	}
	t, err := p.target(args[0])
	if err != nil {
		return nil, err
	}
	place := link.Target{Namespace: t.key.Namespace, Run: t.key.Name, Path: optional(args[1:])}
	return place.URL, t.CheckPath(ctx, t.key, place.Path)
}
