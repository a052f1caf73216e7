package cli

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/reprise-dev/reprise/internal/plugin/view"
)

func (p *plugin) templatesCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "templates [NAME]",
		Short: "List templates with their parameters",
		Long:  "List the namespace's RunTemplates and the ClusterRunTemplates, by the names that run --template and uses take.",
		Example: `  kubectl reprise templates
  kubectl reprise templates cluster/fetch -o yaml`,
		Args: cobra.MaximumNArgs(1), ValidArgsFunction: completeArguments(p.completeTemplates),
		RunE: func(command *cobra.Command, args []string) error {
			return p.templates(command.Context(), optional(args))
		},
	}
	p.addFormatFlag(command)
	return command
}

func (p *plugin) templates(ctx context.Context, name string) error {
	runs, namespace, err := p.connect()
	if err != nil {
		return err
	}
	templates, hidden, err := runs.Templates(ctx, namespace)
	if err != nil {
		return err
	} else if hidden {
		fmt.Fprintln(p.errOut, "ClusterRunTemplates are left out. To list them you need a ClusterRoleBinding to reprise-cluster-templates.")
	}
	templates = slices.DeleteFunc(templates, func(template view.Template) bool { return name != "" && template.Name != name })
	switch {
	case len(templates) == 0 && name != "":
		return view.BadRequest("there is no template %q in namespace %s", name, namespace)
	case len(templates) == 0 && p.format == "":
		fmt.Fprintln(p.errOut, "No templates found.")
		return nil
	}
	return show(p, templates, printTemplates)
}

func printTemplates(w io.Writer, templates []view.Template) {
	for i, template := range templates {
		if i > 0 {
			fmt.Fprintln(w)
		}
		fmt.Fprintln(w, strings.TrimSuffix(template.Name+": "+oneLine(template.Description), ": "))
		var rows [][]string
		for _, parameter := range template.Parameters {
			value := "required"
			if parameter.Default != nil {
				value = "default " + shortJSON(*parameter.Default)
			}
			rows = append(rows, []string{"  " + parameter.Name, parameter.Type, value, parameter.Description})
		}
		printTable(w, rows)
	}
}
