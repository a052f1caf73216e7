package cli

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/reprise-dev/reprise/internal/core/cache"
	"github.com/reprise-dev/reprise/internal/core/phrase"
	"github.com/reprise-dev/reprise/internal/core/taskpath"
	"github.com/reprise-dev/reprise/internal/plugin/view"
)

// shortID is how much of an entry's id is shown, and the least that names it.
const shortID = 12

// entryFilter selects entries. What is empty selects all.
type entryFilter struct {
	// names holds names of caches, paths of memoized steps, and ids.
	names      []string
	scope, run string
}

func (f *entryFilter) addFlags(command *cobra.Command) {
	command.Flags().StringVar(&f.scope, "scope", "", "Only the entries of this scope, such as default or refs/heads/NAME")
	command.Flags().StringVar(&f.run, "run", "", "Only the entries that this run saved")
}

func entryHasName(entry cache.Stored, name string) bool {
	return name == entry.Name || (len(name) >= shortID && strings.HasPrefix(string(entry.ID), name)) ||
		(entry.Kind == cache.Result && taskpath.Covers(name, entry.Name))
}

// apply returns the selected entries, and the names that select none of them.
func (f *entryFilter) apply(entries []cache.Stored) (selected []cache.Stored, unmatched []string) {
	selected = slices.DeleteFunc(append([]cache.Stored{}, entries...), func(entry cache.Stored) bool {
		named := len(f.names) == 0 || slices.ContainsFunc(f.names, func(name string) bool { return entryHasName(entry, name) })
		return !named || (f.scope != "" && f.scope != entry.Scope) || (f.run != "" && f.run != entry.Source.Run)
	})
	return selected, slices.DeleteFunc(slices.Clone(f.names), func(name string) bool {
		return slices.ContainsFunc(selected, func(entry cache.Stored) bool { return entryHasName(entry, name) })
	})
}

func (p *plugin) cacheCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "cache", Short: "List and remove caches and memoized results", Args: cobra.NoArgs,
		Example: "  kubectl reprise cache ls",
		RunE:    func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.AddCommand(p.cacheLsCommand(), p.cacheRmCommand())
	return command
}

func (p *plugin) cacheLsCommand() *cobra.Command {
	var filter entryFilter
	command := &cobra.Command{
		Use:   "ls [NAME | ID]...",
		Short: "List the namespace's entries",
		Long:  "List the entries of caches and memoized results, newest first. Entries share data, so their sizes may add up to more than the total.",
		Example: `  kubectl reprise cache ls
  kubectl reprise cache ls go --scope default -o json`,
		ValidArgsFunction: p.completeEntries,
		RunE: func(command *cobra.Command, args []string) error {
			runs, namespace, err := p.connect()
			if err != nil {
				return err
			}
			listing, err := runs.CacheEntries(command.Context(), namespace)
			if err != nil {
				return err
			}
			filter.names = args
			listing.Entries, _ = filter.apply(listing.Entries)
			return show(p, listing, printEntries)
		},
	}
	filter.addFlags(command)
	p.addFormatFlag(command)
	return command
}

func printEntries(w io.Writer, listing cache.Listing) {
	rows := [][]string{{"ID", "KIND", "NAME", "SCOPE", "SIZE", "RUN", "AGE", "UNUSED FOR", "NEEDS SECRETS"}}
	for _, entry := range listing.Entries {
		rows = append(rows, []string{
			fmt.Sprintf("%.*s", shortID, entry.ID), string(entry.Kind), entry.Name, entry.Scope, phrase.Bytes(entry.Size),
			entry.Source.Run, age(entry.CreatedAt), age(entry.UsedAt), orDash(strings.Join(entry.Secrets, ",")),
		})
	}
	if len(listing.Entries) == 0 {
		rows = [][]string{{"No entries found."}}
	}
	printTable(w, rows)
	fmt.Fprintf(w, "The namespace uses %s of %s.\n", phrase.Bytes(listing.Size), phrase.Bytes(listing.SizeLimit))
}

func (p *plugin) cacheRmCommand() *cobra.Command {
	var filter entryFilter
	var all bool
	command := &cobra.Command{
		Use:   "rm [NAME | ID]...",
		Short: "Remove entries",
		Long:  "Remove entries by their ids, by the name of their cache, or by the path of their memoized step. No run is harmed by that.",
		Example: `  kubectl reprise cache rm go
  kubectl reprise cache rm --scope refs/heads/experiment
  kubectl reprise cache rm --all`,
		ValidArgsFunction: p.completeEntries,
		RunE: func(command *cobra.Command, args []string) error {
			if filter.names = args; all == (len(args) > 0 || filter.scope != "" || filter.run != "") {
				return view.BadRequest("say what to remove: either names, ids, --scope and --run, or --all")
			}
			return p.removeEntries(command.Context(), filter)
		},
	}
	filter.addFlags(command)
	command.Flags().BoolVar(&all, "all", false, "Remove every entry of the namespace")
	return command
}

func (p *plugin) removeEntries(ctx context.Context, filter entryFilter) error {
	runs, namespace, err := p.connect()
	if err != nil {
		return err
	}
	listing, err := runs.CacheEntries(ctx, namespace)
	if err != nil {
		return err
	}
	selected, unmatched := filter.apply(listing.Entries)
	if len(unmatched) > 0 {
		return view.BadRequest("there is no entry %s in namespace %s, so nothing was removed; see kubectl reprise cache ls", phrase.Names(unmatched), namespace)
	}
	for _, entry := range selected {
		if err := runs.RemoveCacheEntry(ctx, namespace, entry.ID); err != nil {
			return err
		}
		fmt.Fprintf(p.out, "Removed %s %s of scope %s (%.*s).\n", entry.Kind, oneLine(entry.Name), oneLine(entry.Scope), shortID, entry.ID)
	}
	if len(selected) == 0 {
		fmt.Fprintln(p.errOut, "No entries found.")
	}
	return nil
}

func (p *plugin) completeEntries(command *cobra.Command, _ []string, prefix string) ([]cobra.Completion, cobra.ShellCompDirective) {
	return complete(command, prefix, func(ctx context.Context) (names []string, err error) {
		runs, namespace, err := p.connect()
		if err != nil {
			return nil, err
		}
		listing, err := runs.CacheEntries(ctx, namespace)
		for _, entry := range listing.Entries {
			names = append(names, entry.Name)
		}
		slices.Sort(names)
		return slices.Compact(names), err
	})
}
