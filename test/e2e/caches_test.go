//go:build e2e

package e2e

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/reprise-dev/reprise/test/rig"
)

var _ = Describe("Caches", func() {
	It("cost a pod no reuse wherever they lie, are hidden from its other steps, and can be listed and removed", func() {
		loadImage("furnished:1", `root=$(mktemp -d); chmod 755 $root; mkdir -p $root/{bin,etc,root,go/pkg/mod,opt/tool}; install -d -m 1777 $root/tmp
			cp "$(command -v busybox)" $root/bin; $root/bin/busybox --install $root/bin
			echo root:x:0:0::/root:/bin/sh > $root/etc/passwd; touch $root/root/.profile $root/opt/tool/own
			hack/cluster image furnished:1 $root; rm -r $root`)
		const spec = `defaults: {image: "furnished:1"}
steps:
  - name: fill
    caches: &caches
      - {name: home, path: ~/.cache/go-build}
      - {name: empty, path: /go/pkg/mod}
      - {name: deep, path: /var/cache/deep/down}
      - {name: tmp, path: /tmp/cache}
      - {name: local, path: node_modules}
      - {name: taken, path: /opt/tool}
    run: for dir in ~/.cache/go-build /go/pkg/mod /var/cache/deep/down /tmp/cache node_modules; do mkdir $dir/$REPRISE_RUN; chmod 555 $dir/$REPRISE_RUN; done
  - name: without
    run: find /root /go /opt /tmp . | sort | xargs > $REPRISE_OUTPUTS/seen; test ! -e /var
  - name: read
    caches: *caches
    run: for dir in ~/.cache/go-build /go/pkg/mod /var/cache/deep/down /tmp/cache node_modules /opt/tool; do ls $dir/; done | xargs > $REPRISE_OUTPUTS/seen`
		for name, seen := range []string{"a a a a a own", "a b a b a b a b a b own"} {
			run := space.Run(string(rune('a' + name)))
			space.Apply(rig.Manifest(run.Name, spec))
			run.Succeeds()
			Expect(run.Output("without", "seen")).To(Equal(". /go /go/pkg /go/pkg/mod /opt /opt/tool /opt/tool/own /root /root/.profile /tmp"))
			Expect(run.Output("read", "seen")).To(Equal(seen))
			Expect(run.PodsUsed()).To(Equal(1), space.Sh("kubectl reprise history "+run.Name))
		}
		Expect(space.Sh("kubectl reprise history a fill")).To(And(ContainSubstring("cache home: miss"), ContainSubstring("home: saved, "), ContainSubstring("cache taken: unused (the folder has files")))
		Expect(space.Sh("kubectl reprise history b fill")).To(ContainSubstring("cache home: hit from fill of run a, scope default"))

		space.Sh("kubectl create rolebinding viewer --clusterrole reprise-view --user viewer; kubectl create rolebinding editor --clusterrole reprise-edit --user editor")
		Eventually(space.Try).WithArguments("kubectl reprise cache ls home --as viewer", "").Should(MatchRegexp(`^ID .*\n[0-9a-f]{12} +cache +home +default +\d+ B +b .*\nThe namespace uses `))
		for command, message := range map[string]string{
			"rm home --as viewer": "removing them edit or reprise-edit", "ls --as stranger": "is forbidden",
			"rm home absent": "there is no entry absent", "rm": "say what to remove", "rm home --all": "say what to remove",
		} {
			output, err := space.Try("kubectl reprise cache "+command, "")
			Expect(err).To(HaveOccurred(), output)
			Expect(output).To(ContainSubstring(message))
		}
		Expect(space.Sh("kubectl reprise cache rm home tmp --as editor")).To(ContainSubstring("Removed cache home of scope default"))
		Expect(space.Sh("kubectl reprise cache ls -o json | jq -r '.entries[].name' | sort | xargs")).To(Equal("deep empty local\n"))
		Expect(space.Sh("kubectl reprise cache rm --all >/dev/null; kubectl reprise cache ls")).To(Equal("No entries found.\nThe namespace uses 0 B of 5.0 GiB.\n"))
	})
})
