package embedded

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/internal/protocol"
)

// rootVariable names the folder that stands for a container's root filesystem.
const rootVariable = "EMBEDDED_ROOT"

// sandbox is the folder that holds a pod's volumes and its containers' roots.
type sandbox struct {
	pod    *corev1.Pod
	client client.Client
	dir    string
}

// command is a container translated for the host.
type command struct {
	container      string
	args, env      []string
	root, dir      string
	terminationLog string
	files          filesystem
	// init says that it must succeed before the next container starts.
	init bool
}

// command lays out a container's files and says how to start it.
func (s *sandbox) command(ctx context.Context, container corev1.Container) (command, error) {
	if len(container.Command) == 0 {
		return command{}, errors.New("no command specified")
	}
	env, err := s.environment(ctx, container)
	if err != nil {
		return command{}, err
	}
	files := s.filesystem(container)
	cmd := command{container: container.Name, files: files, root: files.root, terminationLog: files.hostPath(container.TerminationMessagePath)}
	if err := errors.Join(files.create(), writeFile(cmd.terminationLog, nil, 0o644)); err != nil {
		return command{}, err
	}
	cmd.dir = files.hostPath(cmp.Or(container.WorkingDir, "/"))
	if err := os.MkdirAll(cmd.dir, 0o755); err != nil {
		return command{}, err
	}
	for _, arg := range slices.Concat(container.Command, container.Args) {
		cmd.args = append(cmd.args, protocol.Expand(arg, env))
	}
	if program, mounted := files.mountedPath(cmd.args[0]); mounted && path.IsAbs(cmd.args[0]) {
		cmd.args[0] = program
	}
	if config, ok := env[protocol.ConfigVariable]; ok {
		if env[protocol.ConfigVariable], err = files.confine(config); err != nil {
			return command{}, fmt.Errorf("%s: %w", protocol.ConfigVariable, err)
		}
	}

	// Of two values for one name the later counts.
	cmd.env = []string{"PATH=" + os.Getenv("PATH"), "HOSTNAME=" + s.pod.Name, "TMPDIR=" + files.hostPath("/tmp")}
	for name, value := range env {
		cmd.env = append(cmd.env, name+"="+value)
	}
	cmd.env = append(cmd.env, rootVariable+"="+files.root)
	return cmd, nil
}

// filesystem maps a container's paths to the host's. Every path that it gives lies in the sandbox.
type filesystem struct {
	root string
	// mounts has the deepest first.
	mounts []mount
}

type mount struct{ path, source string }

func (s *sandbox) filesystem(container corev1.Container) filesystem {
	files := filesystem{root: filepath.Join(s.dir, "containers", container.Name)}
	for _, m := range container.VolumeMounts {
		files.mounts = append(files.mounts, mount{path.Join("/", m.MountPath), filepath.Join(s.volumeDir(m.Name), m.SubPath)})
	}
	slices.SortFunc(files.mounts, func(a, b mount) int { return cmp.Compare(len(b.path), len(a.path)) })
	return files
}

func (f filesystem) mountedPath(inside string) (string, bool) {
	for _, m := range f.mounts {
		if rest, ok := strings.CutPrefix(path.Join("/", inside)+"/", m.path+"/"); ok {
			return filepath.Join(m.source, rest), true
		}
	}
	return "", false
}

func (f filesystem) hostPath(inside string) string {
	if inside == "" {
		return ""
	}
	if host, ok := f.mountedPath(inside); ok {
		return host
	}
	return filepath.Join(f.root, path.Join("/", inside))
}

// create makes the root, with a link in place of each mount.
func (f filesystem) create() error {
	for _, m := range slices.Backward(f.mounts) {
		// A subPath that names nothing in its volume becomes a folder.
		if _, err := os.Stat(m.source); err != nil {
			if err := os.MkdirAll(m.source, 0o755); err != nil {
				return err
			}
		}
		link := filepath.Join(f.root, m.path)
		if err := os.MkdirAll(filepath.Dir(link), 0o755); err != nil {
			return err
		}
		if err := os.Symlink(m.source, link); err != nil && !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	return os.MkdirAll(f.hostPath("/tmp"), 0o755)
}

// confine rewrites a runner's Config so that the runner touches nothing of the host's.
func (f filesystem) confine(encoded string) (string, error) {
	var config protocol.Config
	if err := json.Unmarshal([]byte(encoded), &config); err != nil {
		return "", err
	}
	if listener := config.Listener; listener != nil {
		listener.Address, listener.SecretFile, config.Root = nodeIP+":0", f.hostPath(listener.SecretFile), "/"
	}
	config.SharedHost = true
	config.Root = f.hostPath(config.Root)
	config.TokenFile = f.hostPath(config.TokenFile)
	config.GitSecret = f.hostPath(config.GitSecret)
	config.TerminationLog = f.hostPath(config.TerminationLog)
	for _, paths := range [][]string{config.Scratch, config.SecretPaths, cmp.Or(config.Standby, &protocol.StandbyConfig{}).Secrets} {
		for i := range paths {
			paths[i] = f.hostPath(paths[i])
		}
	}
	for _, dir := range append([]string{config.Root}, config.Scratch...) {
		if err := os.MkdirAll(dir, 0o755); err != nil {
			return "", err
		}
	}
	confined, err := json.Marshal(config)
	return string(confined), err
}

func writeFile(name string, data []byte, mode fs.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	return os.WriteFile(name, data, mode)
}

// removeTree also removes folders that a step made read-only, as Go does with its module cache.
func removeTree(dir string) error {
	if os.RemoveAll(dir) == nil {
		return nil
	}
	_ = filepath.WalkDir(dir, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(name, 0o700) // RemoveAll reports what is left
		}
		return nil
	})
	return os.RemoveAll(dir)
}
