package leftovers

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/moby/sys/mountinfo"
)

// image lays out a container in a folder, with what Snapshot reads of /proc as plain files.
const image = `
mkdir -p proc/1 proc/self proc/sysvipc dev/shm dev/mqueue etc usr/lib/deep tmp run/root run/bin "data dir" root/.config var/tmp
chmod 1777 tmp dev/shm
touch root/.profile root/.config/tool etc/hosts usr/lib/deep/file run/bin/reprise
printf 'Name:\treprise\nCapEff:\t00000000a80425fb\n' > proc/self/status
echo 'key shmid' > proc/sysvipc/shm
ln -s "data dir" "data link"
mount() { printf '1 0 0:1 %s %s %s - %s %s rw\n' "${4:-/}" "$PWD$1" "$2" "$3" "$3" >> proc/self/mountinfo; }
volume() { mkdir -p ".$1"; mount "$1" rw disk "$(printf /containers/%064d/volumes/%064d 1 2)"; }
unprivileged() { printf '\nCapEff:\t0\nNoNewPrivs:\t%s\n' "$1" > proc/self/status; mkdir usr/bin; echo : > usr/bin/sudo; chmod 4755 usr/bin/sudo; }
mount "" rw overlay
mount /proc rw proc
mount /dev rw tmpfs
mount /dev/shm rw shm
mount /dev/mqueue rw mqueue
mount /etc/hosts rw disk
mount /run/root rw disk
mount /run/bin rw disk
mount '/data\040dir' rw disk
`

func shell(t *testing.T, dir, script string) {
	t.Helper()
	command := exec.Command("sh", "-ec", script)
	command.Dir = dir
	if out, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
}

func TestClean(t *testing.T) {
	for name, c := range map[string]struct {
		setup, cache, step string
		// doubt is part of the error; after is a script that must pass if there is none.
		doubt, after string
	}{
		"reading":                       {step: "cat usr/lib/deep/file; ls -R usr"},
		"a cache's path":                {cache: "usr/lib/new/cache", step: "mkdir usr/lib/new; ln -s /x usr/lib/new/cache", after: "test ! -e usr/lib/new"},
		"a write beside a cache's path": {cache: "usr/lib/cache", step: "touch usr/lib/deep/x", doubt: "deep/x has changed"},
		"a cache's path on a mount":     {setup: "mount /usr/lib rw disk", cache: "usr/lib/cache", step: "touch usr/lib/x", doubt: "lib/x has changed", after: "test -e usr/lib/x"},
		"owned folders":                 {step: "touch run/root/x"},
		"a user's volume":               {step: "touch 'data dir/x'", after: "test -e 'data dir/x'"},
		"scratch":                       {step: "mkdir tmp/a dev/shm/b; touch tmp/a/x; chmod 500 tmp/a tmp", after: "test -k tmp; rmdir tmp dev/shm"},
		"gVisor's tmp":                  {setup: "mount /tmp rw tmpfs", step: "touch tmp/x", after: "rmdir tmp"},
		"a mounted shm":                 {setup: "mount /dev/shm rw tmpfs", step: "touch dev/shm/x", after: "rmdir dev/shm"},
		"an empty VOLUME":               {setup: "volume /data", step: "touch data/x", after: "rmdir data"},
		"an unused sudo":                {setup: "unprivileged 0", step: "ls -l usr/bin"},
		"a powerless sudo":              {setup: "unprivileged 1", step: "sh usr/bin/sudo"},
		"additions to the home": {
			step:  "mkdir -p root/.cache/go; touch root/.cache/go/x root/.config/new var/tmp/x; chmod 500 root/.cache/go; ln -s ../usr root/link",
			after: `test "$(find root var/tmp | sort | xargs)" = "root root/.config root/.config/tool root/.profile var/tmp"; test -e usr/lib`,
		},
		"a furnished tmp":  {setup: "touch tmp/kept", step: "touch tmp/x", after: "rm tmp/kept; rmdir tmp"},
		"a read-only root": {setup: `mount "" ro overlay`, step: "touch usr/x"},

		"a write":             {step: "echo x > usr/lib/deep/file", doubt: "deep/file has changed"},
		"a backdated write":   {step: "echo x > usr/lib/deep/file; touch -t 200001010000 usr/lib/deep/file", doubt: "deep/file has changed"},
		"a removal":           {step: "rm usr/lib/deep/file", doubt: "deep has changed"},
		"a mode":              {step: "chmod 700 usr/lib", doubt: "lib has changed"},
		"hosts":               {step: "echo x >> etc/hosts", doubt: "hosts has changed"},
		"a device":            {step: "touch dev/x", doubt: "dev/x has changed"},
		"a planted program":   {step: "touch run/bin/git", doubt: "bin/git has changed"},
		"a write in the home": {step: "echo x > root/.config/tool", doubt: "root/.config/tool has changed"},
		"a removal there":     {step: "rm root/.config/tool; touch root/.config/other", doubt: "root/.config/tool was removed"},
		"a replacement there": {step: "touch root/new; mv root/new root/.profile", doubt: "root/.profile has changed"},
		"a link for a folder": {step: "mv root/.config root/moved; ln -s moved root/.config", doubt: "root/.config has changed"},
		"swapped folders": {
			setup: "mkdir root/other; touch root/other/tool", step: "cd root; mv other x; mv .config other; mv x .config", doubt: "was replaced",
		},
		"the home's mode":     {step: "chmod 711 root", doubt: "the mode or the owner"},
		"an injected home":    {setup: "mount /root rw disk", step: "touch root/x", doubt: "root/x has changed", after: "test -e root/x"},
		"a VOLUME with files": {setup: "volume /data; touch data/kept", step: "touch data/x", doubt: "data/x has changed"},
		"an injected volume":  {setup: "mount /tmp rw disk", step: "touch tmp/x", doubt: "tmp/x has changed", after: "test -e tmp/x"},
		"sudo":                {setup: "unprivileged 0", step: "sh usr/bin/sudo", doubt: "setuid program"},
		"a process":           {step: "mkdir proc/42", doubt: "process 42"},
		"shared memory":       {step: "echo '0 1' >> proc/sysvipc/shm", doubt: "System V"},
		"a queue":             {step: "touch dev/mqueue/q", doubt: "message queue q"},
		"a mount":             {step: "echo 2 1 0:2 / /mnt rw - tmpfs none rw >> proc/self/mountinfo", doubt: "mounts have changed"},
		"privileges":          {setup: `printf '\nCapEff:\t000001ffffffffff\n' > proc/self/status`, doubt: "SYS_ADMIN"},
	} {
		t.Run(name, func(t *testing.T) {
			system, err := filepath.EvalSymlinks(t.TempDir())
			if err != nil {
				t.Fatal(err)
			}
			shell(t, system, image+c.setup)
			mounts := func(filter mountinfo.FilterFunc) ([]*mountinfo.Info, error) {
				table, err := os.ReadFile(filepath.Join(system, "proc/self/mountinfo"))
				if err != nil {
					return nil, err
				}
				return mountinfo.GetMountsFromReader(bytes.NewReader(table), filter)
			}
			container, err := snapshot(system, mounts, filepath.Join(system, "run/bin"), filepath.Join(system, "root"), []string{filepath.Join(system, "run/root")}, []string{filepath.Join(system, "data link")})
			if err == nil {
				if c.cache != "" {
					container.CleanAlong(filepath.Join(system, c.cache))
				}
				shell(t, system, c.step)
				err = container.Clean(t.Context())
			}
			if (err == nil) != (c.doubt == "") || !strings.Contains(fmt.Sprint(err), c.doubt) {
				t.Fatalf("got %v, want %q", err, c.doubt)
			}
			shell(t, system, c.after)
		})
	}
}

// No overlay is mounted here, so a change below an old folder shows whether that was entered.
func TestAnOverlaySparesOnlyFoldersOlderThanItself(t *testing.T) {
	root, other, markers := t.TempDir(), t.TempDir(), t.TempDir()
	shell(t, other, "touch file")
	shell(t, root, "mkdir -p old/deep; touch old/deep/file")
	born, _ := mark(markers)
	shell(t, root, "mkdir copied; touch copied/file")
	since, _ := mark(markers)
	w := walk{since: since, overlay: overlay{root, born}}
	for _, c := range []struct{ folder, step, doubt string }{
		{root, "echo >> old/deep/file", "<nil>"},
		{other, "echo >> file", "file has changed"},
		{root, "echo >> copied/file", "copied/file has changed"},
	} {
		shell(t, c.folder, c.step)
		if err := w.run(t.Context(), c.folder); !strings.Contains(fmt.Sprint(err), c.doubt) {
			t.Errorf("after %q: got %v, want %q", c.step, err, c.doubt)
		}
	}
}

// Without the wait for a tick, a change on either side of the mark would share its time.
func TestMarkSeparatesChangesMadeRightAroundIt(t *testing.T) {
	root, markers := t.TempDir(), t.TempDir()
	for i := range 30 {
		file := filepath.Join(root, fmt.Sprint(i))
		if err := os.WriteFile(file, nil, 0o644); err != nil {
			t.Fatal(err)
		}
		since, err := mark(markers)
		if err != nil {
			t.Fatal(err)
		}
		if err := (walk{since: since}).run(t.Context(), root); err != nil {
			t.Fatalf("a false alarm: %v", err)
		}
		if err := os.Chmod(file, 0o600); err != nil {
			t.Fatal(err)
		}
		if (walk{since: since}).run(t.Context(), root) == nil {
			t.Fatal("a change was missed")
		}
	}
}

func TestWalkOutOfTimeIsDoubt(t *testing.T) {
	root := t.TempDir()
	since, err := mark(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := (walk{since: since}).run(ctx, root); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want the context's error", err)
	}
}
