package cli

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/reprise-dev/reprise/internal/plugin/manifest"
)

// lintReport is the result of lint.
type lintReport struct {
	Valid    []lintedRun       `json:"valid"`
	Problems manifest.Problems `json:"problems"`
	Warnings manifest.Problems `json:"warnings,omitempty"`
}

type lintedRun struct {
	File string `json:"file"`
	Name string `json:"name"`
	// Spec is what the API server would store.
	Spec any `json:"spec"`
}

func (p *plugin) lintCommand() *cobra.Command {
	var paths []string
	var overrides manifest.Overrides
	command := &cobra.Command{
		Use:   "lint -f FILE",
		Short: "Check runs in files, without a cluster",
		Long:  "Put the runs in files through the checks of the API server and the manager, unknown fields included. Any problem gives exit code 78, and a warning does not.",
		Example: `  kubectl reprise lint -f release.yaml
  kubectl reprise lint -f release.yaml -f ci.yaml -o json`,
		Args: cobra.NoArgs, ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(*cobra.Command, []string) error {
			report, err := p.lint(paths, overrides)
			if err == nil {
				err = show(p, report, printLint)
			}
			if err == nil && len(report.Problems) > 0 {
				return exitError{exitInvalid}
			}
			return err
		},
	}
	command.Flags().StringArrayVarP(&paths, "filename", "f", nil, "A `FILE` to check, or - for standard input")
	must(command.MarkFlagRequired("filename"))
	addNameFlag(command, &overrides)
	addInputFlag(command, &overrides)
	p.addFormatFlag(command)
	return command
}

func (p *plugin) lint(paths []string, overrides manifest.Overrides) (*lintReport, error) {
	report := &lintReport{Valid: []lintedRun{}, Problems: manifest.Problems{}}
	for _, path := range paths {
		file, err := p.readFile(path, overrides)
		if problems, ok := errors.AsType[manifest.Problems](err); ok {
			report.Problems = append(report.Problems, problems...)
			continue
		} else if err != nil {
			return nil, err
		}
		for _, run := range file.Runs {
			report.Valid = append(report.Valid, lintedRun{File: path, Name: run.Run.Name, Spec: run.Object.Object["spec"]})
			report.Warnings = append(report.Warnings, run.Warnings...)
		}
	}
	return report, nil
}

func printLint(w io.Writer, report *lintReport) {
	for _, run := range report.Valid {
		fmt.Fprintf(w, "%s: run %s is valid\n", run.File, run.Name)
	}
	for _, warning := range report.Warnings {
		fmt.Fprintln(w, "warning:", warning)
	}
	for _, problem := range report.Problems {
		fmt.Fprintln(w, strings.TrimLeft(indent("  ", problem.String()), " "))
	}
}
