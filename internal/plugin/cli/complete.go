package cli

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/reprise-dev/reprise/api/v1alpha1"
)

// completionTimeout keeps a cluster that does not answer from holding the user's shell.
const completionTimeout = 5 * time.Second

// completeArguments completes each argument of a command with the function in its position.
func completeArguments(positions ...cobra.CompletionFunc) cobra.CompletionFunc {
	return func(command *cobra.Command, args []string, prefix string) ([]cobra.Completion, cobra.ShellCompDirective) {
		if len(args) >= len(positions) {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return positions[len(args)](command, args, prefix)
	}
}

func completeFiles(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
	return nil, cobra.ShellCompDirectiveDefault
}

func (p *plugin) completeRuns(command *cobra.Command, _ []string, prefix string) ([]cobra.Completion, cobra.ShellCompDirective) {
	return complete(command, prefix, func(ctx context.Context) (names []string, err error) {
		runs, namespace, err := p.connect()
		if err != nil {
			return nil, err
		}
		summaries, err := runs.List(ctx, namespace)
		for _, run := range summaries {
			names = append(names, run.Name)
		}
		return names, err
	})
}

func (p *plugin) completeSteps(command *cobra.Command, args []string, prefix string) ([]cobra.Completion, cobra.ShellCompDirective) {
	return p.completeFromRun(command, args, prefix, func(_ context.Context, _ target, run *v1alpha1.WorkflowRun) (names []string, _ error) {
		for _, step := range run.Spec.Steps {
			names = append(names, step.Name)
		}
		return names, nil
	})
}

func (p *plugin) completePauses(command *cobra.Command, args []string, prefix string) ([]cobra.Completion, cobra.ShellCompDirective) {
	return p.completeFromRun(command, args, prefix, func(ctx context.Context, t target, run *v1alpha1.WorkflowRun) (ids []string, err error) {
		pauses, err := t.OpenPauses(ctx, run)
		for _, pause := range pauses {
			ids = append(ids, pause.ID)
		}
		return ids, err
	})
}

func (p *plugin) completeFromRun(command *cobra.Command, args []string, prefix string,
	names func(context.Context, target, *v1alpha1.WorkflowRun) ([]string, error),
) ([]cobra.Completion, cobra.ShellCompDirective) {
	return complete(command, prefix, func(ctx context.Context) ([]string, error) {
		t, err := p.target(optional(args))
		if err != nil {
			return nil, err
		}
		run, err := t.Existing(ctx, t.key)
		if err != nil {
			return nil, err
		}
		return names(ctx, t, run)
	})
}

func complete(command *cobra.Command, prefix string, find func(context.Context) ([]string, error)) ([]cobra.Completion, cobra.ShellCompDirective) {
	ctx, cancel := context.WithTimeout(command.Context(), completionTimeout)
	defer cancel()
	names, err := find(ctx)
	if err != nil {
		return nil, cobra.ShellCompDirectiveError
	}
	return slices.DeleteFunc(names, func(name string) bool { return !strings.HasPrefix(name, prefix) }), cobra.ShellCompDirectiveNoFileComp
}
