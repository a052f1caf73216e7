package cli

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/labels"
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
		summaries, err := runs.List(ctx, namespace, labels.Everything())
		for _, run := range summaries {
			names = append(names, run.Name)
		}
		return names, err
	})
}

func (p *plugin) completeSteps(command *cobra.Command, args []string, prefix string) ([]cobra.Completion, cobra.ShellCompDirective) {
	return complete(command, prefix, func(ctx context.Context) ([]string, error) {
		t, err := p.target(optional(args))
		if err != nil {
			return nil, err
		}
		return t.Paths(ctx, t.key, prefix)
	})
}

func (p *plugin) completePauses(command *cobra.Command, args []string, prefix string) ([]cobra.Completion, cobra.ShellCompDirective) {
	return complete(command, prefix, func(ctx context.Context) (ids []string, _ error) {
		t, err := p.target(optional(args))
		if err != nil {
			return nil, err
		}
		status, err := t.StatusWithAllPauses(ctx, t.key)
		if err != nil {
			return nil, err
		}
		for _, pause := range status.Pauses {
			ids = append(ids, pause.ID)
		}
		return ids, nil
	})
}

func (p *plugin) completeTemplates(command *cobra.Command, _ []string, prefix string) ([]cobra.Completion, cobra.ShellCompDirective) {
	return complete(command, prefix, func(ctx context.Context) (names []string, _ error) {
		runs, namespace, err := p.connect()
		if err != nil {
			return nil, err
		}
		templates, _, err := runs.Templates(ctx, namespace)
		for _, template := range templates {
			names = append(names, template.Name)
		}
		return names, err
	})
}

func (p *plugin) completeTriggers(command *cobra.Command, _ []string, prefix string) ([]cobra.Completion, cobra.ShellCompDirective) {
	return complete(command, prefix, func(ctx context.Context) ([]string, error) {
		runs, namespace, err := p.connect()
		if err != nil {
			return nil, err
		}
		return runs.TriggerNames(ctx, namespace)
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
