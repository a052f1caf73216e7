package runner

import (
	"testing"
	"testing/fstest"
)

func TestCountOOMKills(t *testing.T) {
	const v1, v2 = "oom_kill_disable 0\nunder_oom 0\noom_kill 3\n", "oom 7\noom_kill 3\noom_group_kill 1\n"
	for name, files := range map[string]map[string]string{
		"v1": {
			"proc/self/cgroup":                        "4:memory:/kubepods/a\n0::/\n",
			"sys/fs/cgroup/memory/memory.oom_control": v1,
		},
		"v1 with the node's tree": {
			"proc/self/cgroup":                                   "4:memory:/kubepods/a\n",
			"sys/fs/cgroup/memory/memory.oom_control":            "oom_kill 90\n",
			"sys/fs/cgroup/memory/kubepods/a/memory.oom_control": v1,
		},
		"v2":                      {"proc/self/cgroup": "0::/\n", "sys/fs/cgroup/memory.events": v2},
		"v2 with the node's tree": {"proc/self/cgroup": "0::/kubepods/a\n", "sys/fs/cgroup/kubepods/a/memory.events": v2},
	} {
		system := fstest.MapFS{}
		for path, text := range files {
			system[path] = &fstest.MapFile{Data: []byte(text)}
		}
		if got := countOOMKills(system); got != 3 {
			t.Errorf("%s: counted %d kills, want 3", name, got)
		}
	}
}
