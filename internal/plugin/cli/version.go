package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	apps "k8s.io/client-go/kubernetes/typed/apps/v1"
)

const (
	managerName    = "reprise-manager"
	versionTimeout = 5 * time.Second
)

type versions struct {
	Plugin string `json:"plugin"`
	// Manager is the tag of ManagerImage.
	Manager      string `json:"manager,omitempty"`
	ManagerImage string `json:"managerImage,omitempty"`
}

func (p *plugin) versionCommand() *cobra.Command {
	var alone bool
	command := &cobra.Command{
		Use:   "version",
		Short: "Print the versions of the plugin and the manager",
		Long:  "Print the plugin's version, and the tag of the manager's image if you may list its Deployment.",
		Example: `  kubectl reprise version
  kubectl reprise version --client`,
		Args: cobra.NoArgs, ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(command *cobra.Command, _ []string) error {
			found := versions{Plugin: command.Root().Version}
			if !alone {
				image, err := p.managerImage(command.Context())
				if err != nil {
					fmt.Fprintln(p.errOut, "The manager's version is unknown:", err)
				}
				found.Manager, found.ManagerImage = tagOf(image), image
			}
			return show(p, found, printVersions)
		},
	}
	command.Flags().BoolVar(&alone, "client", false, "Do not ask the cluster")
	p.addFormatFlag(command)
	return command
}

func printVersions(w io.Writer, found versions) {
	fmt.Fprintln(w, "Plugin: ", found.Plugin)
	if found.ManagerImage != "" {
		fmt.Fprintf(w, "Manager: %s (%s)\n", cmp.Or(found.Manager, "untagged"), found.ManagerImage)
	}
}

// managerImage looks for the manager in all namespaces.
func (p *plugin) managerImage(ctx context.Context) (string, error) {
	config, err := p.kube.ToRESTConfig()
	if err != nil {
		return "", err
	}
	api, err := apps.NewForConfig(config)
	if err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(ctx, versionTimeout)
	defer cancel()
	managers, err := api.Deployments(metav1.NamespaceAll).List(ctx, metav1.ListOptions{FieldSelector: "metadata.name=" + managerName})
	if err != nil {
		return "", err
	}
	if len(managers.Items) == 0 {
		return "", errors.New("there is no Deployment " + managerName)
	}
	return managers.Items[0].Spec.Template.Spec.Containers[0].Image, nil
}

func tagOf(image string) string {
	name, _, _ := strings.Cut(image, "@")
	_, tag, _ := strings.Cut(name[strings.LastIndex(name, "/")+1:], ":")
	return tag
}
