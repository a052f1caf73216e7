//go:build e2e

package bench

import (
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/storage/journal"
)

// project is real source code in an image with its real tools.
type project struct {
	image, source string
	env           []corev1.EnvVar
	steps         []string
	// edit is the change of one line that the warm run has.
	edit  string
	cache v1alpha1.Cache
}

func goProject(b *testing.B) project {
	source := shell(b, "go list -m -f '{{.Dir}}' github.com/spf13/pflag")
	shell(b, buildImage+`build ci-go "$(command -v tar) $(command -v zstd)" "$(go env GOROOT) $1"`, source)
	return project{
		image: "real-ci-go:1", source: source, env: []corev1.EnvVar{{Name: "PATH", Value: shell(b, "go env GOROOT") + "/bin:/usr/bin:/bin"}},
		steps: []string{"go build ./...", "go vet ./...", "go test ./..."}, edit: "echo '// A comment.' >> flag.go",
		cache: v1alpha1.Cache{Name: "go", Path: "~/.cache/go-build"},
	}
}

// nodeProject is an app of react-scripts. Its packages are downloaded once, and npm's own cache in the image
// then stands in for the registry.
func nodeProject(b *testing.B) project {
	const folder = "/var/tmp/reprise-bench-node"
	npm := shell(b, `dirname "$(dirname "$(readlink -f "$(command -v npm)")")"`)
	shell(b, buildImage+`
		mkdir -p "$1/app/src"; (cd "$1/app"
			echo '{"name": "app", "private": true, "dependencies": {"react": "18.3.1", "react-dom": "18.3.1", "react-scripts": "5.0.1", "typescript": "4.9.5"}}' > package.json
			echo 'export const twice = (n: number): number => 2 * n;' > src/twice.ts
			echo '{"compilerOptions": {"types": [], "outDir": "dist"}, "include": ["src"]}' > tsconfig.json
			[ -e package-lock.json ] || npm install --cache ../cache --omit-lockfile-registry-resolved=false --ignore-scripts --no-audit --no-fund
			rm -rf node_modules)
		build ci-node "$(command -v tar) $(command -v zstd) $(command -v node)" "$1 $2"`, folder, npm)
	return project{
		image: "real-ci-node:1", source: folder + "/app",
		steps: []string{
			"node " + npm + "/bin/npm-cli.js install --no-save --offline --cache " + folder + "/cache --logs-dir /tmp --ignore-scripts --no-audit --no-fund --no-update-notifier --loglevel error",
			"node node_modules/typescript/bin/tsc",
			"node node_modules/eslint/bin/eslint.js --no-eslintrc dist",
		},
		edit:  "echo '// A comment.' >> src/twice.ts",
		cache: v1alpha1.Cache{Name: "modules", Path: "node_modules", KeyFiles: []string{"package-lock.json"}},
	}
}

func (p project) checkout() string { return "cp -r " + p.source + "/. .; chmod -R u+w ." }

// inOneShell is the seconds that a pod's shell takes for the commands, and for unpacking the cache's folder.
type inOneShell struct{ cold, warm, unpack, files float64 }

func (p project) timeShell(c cluster, namespace string) (took inOneShell) {
	commands := strings.Join(p.steps, "\n")
	step := container("step", fmt.Sprintf(`set -e; mkdir /work/source /work/unpacked; cd /work/source
		timed() { began=$(%[1]s); "$@" >&2; awk "BEGIN {print $(%[1]s) - $began}" >> /dev/termination-log; }
		commands() { %[2]s
		}
		unpack() { zstd -dc /work/packed | tar xf - -C /work/unpacked; }
		%[3]s; timed commands; %[4]s; timed commands
		tar cf - -C %[5]s . | zstd -1 > /work/packed; timed unpack; find /work/unpacked -type f | wc -l >> /dev/termination-log`,
		uptime, commands, p.checkout(), p.edit, p.cache.Path))
	step.Image, step.Env, step.VolumeMounts = p.image, p.env, []corev1.VolumeMount{{Name: "work", MountPath: "/work"}}
	pod, err := createAndAwait(c, &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "shell"},
		Spec:       corev1.PodSpec{Containers: []corev1.Container{step}, Volumes: []corev1.Volume{{Name: "work"}}, RestartPolicy: corev1.RestartPolicyNever},
	}, &corev1.PodList{}, func(pod *corev1.Pod) bool {
		return pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed
	})
	if check(c.b, err); pod.Status.Phase == corev1.PodFailed {
		c.b.Fatal(shell(c.b, "kubectl logs shell -n "+namespace))
	}
	_, err = fmt.Sscan(pod.Status.ContainerStatuses[0].State.Terminated.Message, &took.cold, &took.warm, &took.unpack, &took.files)
	check(c.b, err)
	check(c.b, c.Delete(c.b.Context(), pod))
	return took
}

// timeRun returns the seconds of a run, whose first step makes the source with a script, and its state.
func (p project) timeRun(c cluster, namespace, name, first string) (float64, *record.State) {
	run := row(namespace, name, 1+len(p.steps), first)
	run.Spec.Defaults = &v1alpha1.Settings{Image: p.image, Env: p.env}
	for i, script := range p.steps {
		run.Spec.Steps[1+i].Run, run.Spec.Steps[1+i].Caches = script, []v1alpha1.Cache{p.cache}
	}
	c.quiet(namespace)
	var err error
	seconds := timed(func() {
		run, err = createAndAwait(c, run, &v1alpha1.WorkflowRunList{}, func(run *v1alpha1.WorkflowRun) bool {
			return run.Status.Phase == v1alpha1.PhaseSucceeded || run.Status.Phase == v1alpha1.PhasePaused
		})
	})
	if check(c.b, err); len(run.Status.Pauses) > 0 {
		c.b.Fatal(run.Status.Pauses[0].Message)
	}
	if testing.Verbose() {
		c.b.Log(shell(c.b, `kubectl reprise history "$1" -n "$2" -o json | jq -r '.[] | [.time[17:23], .summary] + .details | join(" ")'`, name, namespace))
	}
	source := journal.Source{API: c, Blobs: func(string) content.Reader { return &content.Memory{} }}
	_, state, err := source.Load(c.b.Context(), client.ObjectKeyFromObject(run), nil)
	check(c.b, err)
	return seconds, state
}

// BenchmarkCaches times three steps of CI with an empty cache, and again after one line has changed, against the same
// commands in one shell. It then restores the cache once more, and saves it with one file changed.
func BenchmarkCaches(b *testing.B) {
	for _, kind := range []struct {
		name    string
		project func(*testing.B) project
	}{{"go", goProject}, {"node", nodeProject}} {
		b.Run(kind.name, func(b *testing.B) {
			c, p, sums := local(b), kind.project(b), map[string]float64{}
			for b.Loop() {
				c.within(func(namespace string) {
					for unit, value := range p.measure(c, namespace) {
						sums[unit] += value
					}
				})
			}
			for unit, sum := range sums {
				b.ReportMetric(sum/float64(b.N), unit)
			}
		})
	}
}

func (p project) measure(c cluster, namespace string) map[string]float64 {
	oneShell := p.timeShell(c, namespace)
	c.quiet(namespace)
	bare := timed(func() { check(c.b, c.barePod(namespace, p.image, "true")) })
	check(c.b, c.DeleteAllOf(c.b.Context(), &corev1.Pod{}, client.InNamespace(namespace)))
	cold, _ := p.timeRun(c, namespace, "cold", p.checkout())
	warm, state := p.timeRun(c, namespace, "warm", p.checkout()+"; "+p.edit)
	pods, restored := len(state.Pods), state.Step("step-1").Attempts[0].End.Caches[0]

	p.steps = []string{fmt.Sprintf(`echo >> "$(find %s/ -type f -size +8 -size -40 | head -n 1 || :)"`, p.cache.Path)}
	_, state = p.timeRun(c, namespace, "change", p.checkout())
	saved := state.Step("step-1").Attempts[0].CacheSaves[0]
	if restored.Bytes == 0 || saved.Entry == "" {
		c.b.Fatalf("the cache did not work: %+v, %+v", restored, saved)
	}
	return map[string]float64{
		"s-cold": cold, "s-shell-cold": oneShell.cold, "cold-of-shell": cold / oneShell.cold,
		"s-warm": warm, "s-shell-warm": oneShell.warm, "s-bare": bare, "warm-of-goal": warm / (oneShell.warm + bare), "pods": float64(pods),
		"s-restore": restored.Duration.Seconds(), "restore-of-tar": restored.Duration.Seconds() / oneShell.unpack, "files": oneShell.files,
		"MiB-restored": float64(restored.Bytes) / (1 << 20), "KiB-change": float64(saved.Bytes) / (1 << 10), "s-change": saved.Duration.Seconds(),
	}
}
