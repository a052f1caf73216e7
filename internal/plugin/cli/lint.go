package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/reprise-dev/reprise/internal/plugin/manifest"
)

// lintReport is the result of lint.
type lintReport struct {
	Valid    []linted          `json:"valid"`
	Problems manifest.Problems `json:"problems"`
	Warnings manifest.Problems `json:"warnings,omitempty"`
}

// linted is a run, a template, a trigger or a pool in a file without problems.
type linted struct {
	File string `json:"file"`
	// Kind is run, template, trigger or pool.
	Kind string `json:"kind"`
	Name string `json:"name"`
	// Spec is what the API server would store.
	Spec any `json:"spec"`
}

func (p *plugin) lintCommand() *cobra.Command {
	var paths []string
	var overrides manifest.Overrides
	command := &cobra.Command{
		Use:   "lint -f FILE",
		Short: "Check runs, templates, triggers and pools in files, without a cluster",
		Long: `Put the runs, templates, triggers and pools in files through the checks of the API server and the manager,
unknown fields included. A template that one of them uses must be in one of the files. Any problem gives exit code 78,
and a warning does not.`,
		Example: `  kubectl reprise lint -f release.yaml
  kubectl reprise lint -f release.yaml -f templates.yaml -o json`,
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
	command.Flags().StringArrayVarP(&paths, "filename", "f", nil, "A `FILE` or a folder of them to check, or - for standard input")
	must(command.MarkFlagRequired("filename"))
	addNameFlag(command, &overrides)
	addInputFlag(command, &overrides)
	p.addFormatFlag(command)
	return command
}

func (p *plugin) lint(paths []string, overrides manifest.Overrides) (*lintReport, error) {
	paths, err := manifestsIn(paths)
	if err != nil {
		return nil, err
	}
	files := make([]*manifest.File, len(paths))
	for i, path := range paths {
		if files[i], err = p.parseFile(path); err != nil {
			return nil, err
		}
	}
	if err := manifest.Check(files, overrides, manifest.Cluster{}); err != nil {
		return nil, err
	}
	report := &lintReport{Valid: []linted{}, Problems: manifest.Problems{}}
	for i, file := range files {
		if report.Problems = append(report.Problems, file.Problems...); len(file.Problems) > 0 {
			continue
		}
		add := func(kind, name string, object *unstructured.Unstructured, compiled bool, warnings manifest.Problems) {
			if compiled {
				report.Valid = append(report.Valid, linted{paths[i], kind, name, object.Object["spec"]})
				report.Warnings = append(report.Warnings, warnings...)
			}
		}
		for _, template := range file.Templates {
			add("template", template.Name(), template.Object, template.Graph != nil, template.Warnings)
		}
		for _, run := range file.Runs {
			add("run", run.Object.GetName(), run.Object, run.Graph != nil, run.Warnings)
		}
		for _, trigger := range file.Triggers {
			add("trigger", trigger.Object.GetName(), trigger.Object, trigger.Graph != nil, trigger.Warnings)
		}
		for _, pool := range file.Pools {
			add("pool", pool.Object.GetName(), pool.Object, pool.Spec != nil, pool.Warnings)
		}
	}
	return report, nil
}

func printLint(w io.Writer, report *lintReport) {
	for _, valid := range report.Valid {
		fmt.Fprintf(w, "%s: %s %s is valid\n", valid.File, valid.Kind, valid.Name)
	}
	for _, warning := range report.Warnings {
		fmt.Fprintln(w, "warning:", warning)
	}
	for _, problem := range report.Problems {
		fmt.Fprintln(w, strings.TrimLeft(indent("  ", problem.String()), " "))
	}
}
