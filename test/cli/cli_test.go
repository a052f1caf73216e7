// Package cli tests the kubectl plugin as it is used: the built program, called by kubectl, against
// a manager on the embedded control plane. Each script in testdata has a namespace of its own.
package cli

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/go-logr/logr"
	"github.com/rogpeppe/go-internal/testscript"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/klog/v2"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/reprise-dev/reprise/hack/embedded"
	"github.com/reprise-dev/reprise/internal/manager"
)

const (
	repository = "../.."
	// ownNamespace is not the plugin's default, so the plugin has to learn it.
	ownNamespace = "default"
)

func TestPlugin(t *testing.T) {
	store := t.TempDir()
	programs, plane := build(t), startCluster(t, store)
	bare := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(bare.Close)
	broken := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) }))
	t.Cleanup(broken.Close)
	params := testscript.Params{
		Dir: "testdata", RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("STORE", store)
			env.Setenv("BARE_SERVER", bare.URL)
			env.Setenv("BROKEN_SERVER", broken.URL)
			return enter(t.Context(), env, plane, programs)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "eventually": eventually, "document": document, "in-terminal": inTerminal,
			// crash STEP kills the runner of a step of the run "run", so that it reports nothing.
			"crash": func(ts *testscript.TestScript, _ bool, args []string) {
				ts.Check(ts.Exec("kubectl", "get", "wfr", "run", "-o", fmt.Sprintf("jsonpath={.status.steps[?(@.name==%q)].pod}", args[0])))
				ts.Check(plane.Kill(types.NamespacedName{Namespace: ts.Getenv("NAMESPACE"), Name: ts.ReadFile("stdout")}, ""))
			},
		},
	}
	testscript.Run(t, params)
}

func build(t *testing.T) string {
	programs := t.TempDir()
	must(t, run("go", "build", "-ldflags=-s", "-o", programs, repository+"/cmd/kubectl-reprise"))
	must(t, os.Symlink("kubectl-reprise", filepath.Join(programs, "kubectl_complete-reprise")))
	return programs
}

func startCluster(t *testing.T, store string) *embedded.Cluster {
	ctrllog.SetLogger(logr.Discard())
	klog.SetLogger(logr.Discard())
	plane, err := embedded.Start(t.Context(), embedded.Options{})
	must(t, err)
	t.Cleanup(func() { must(t, plane.Stop()) })
	address, err := plane.ExposeGateway(t.Context(), ownNamespace)
	must(t, err)
	must(t, run(plane.Kubectl, "--kubeconfig", plane.Kubeconfig, "apply", "-n", ownNamespace, "-f", repository+"/config/rbac/user_roles.yaml"))

	options := manager.Options{Store: store, RunnerImage: "reprise", GitImage: "git", Namespace: ownNamespace, GatewayBindAddress: address, Retention: time.Hour}
	stopped := make(chan error)
	go func() { stopped <- manager.Run(t.Context(), plane.Config, options) }()
	t.Cleanup(func() { must(t, <-stopped) })
	return plane
}

// enter gives a script a namespace, and a kubeconfig that uses it.
func enter(ctx context.Context, env *testscript.Env, plane *embedded.Cluster, programs string) error {
	namespace, err := plane.NewNamespace(ctx)
	if err != nil {
		return err
	}
	config, err := clientcmd.LoadFromFile(plane.Kubeconfig)
	if err != nil {
		return err
	}
	config.Contexts[config.CurrentContext].Namespace = namespace
	root, err := filepath.Abs(repository)
	env.Setenv("REPOSITORY", root)
	env.Setenv("NAMESPACE", namespace)
	env.Setenv("HOME", env.WorkDir)
	env.Setenv("KUBECONFIG", filepath.Join(env.WorkDir, ".kubeconfig"))
	env.Setenv("PATH", strings.Join([]string{programs, filepath.Dir(plane.Kubectl), env.Getenv("PATH")}, string(os.PathListSeparator)))
	return errors.Join(err, clientcmd.WriteToFile(*config, env.Getenv("KUBECONFIG")))
}

// exits CODE ARGUMENT... runs the plugin, which must exit with that code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	expectExit(ts, args[0], "kubectl", append([]string{"reprise"}, args[1:]...)...)
}

func expectExit(ts *testscript.TestScript, want, program string, args ...string) {
	code, err := 0, ts.Exec(program, args...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code, err = exit.ExitCode(), nil
	}
	if ts.Check(err); strconv.Itoa(code) != want {
		ts.Fatalf("%q: exit code %d, want %s", args, code, want)
	}
}

// eventually PATTERN PROGRAM ARGUMENT... runs a program until its output matches.
func eventually(ts *testscript.TestScript, _ bool, args []string) {
	pattern := regexp.MustCompile("(?m)" + args[0])
	ts.Check(wait.PollUntilContextTimeout(context.Background(), 100*time.Millisecond, time.Minute, true, func(context.Context) (bool, error) {
		return ts.Exec(args[1], args[2:]...) == nil && pattern.MatchString(ts.ReadFile("stdout")), nil
	}))
}

func run(program string, args ...string) error {
	if output, err := exec.Command(program, args...).CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", program, err, output)
	}
	return nil
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
