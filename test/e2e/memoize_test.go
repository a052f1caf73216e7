//go:build e2e

package e2e

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/reprise-dev/reprise/test/rig"
)

var _ = Describe("A memoized step", func() {
	It("follows its tag and its mounted ConfigMap, sees the same in every run, and is reproduced on its entry's image", func() {
		tag, editor := "memoized:"+space.Namespace, grant("edit", space)
		spec := `steps:
- name: a
  image: "` + tag + `"
  memoize: {}
  volumeMounts: [{name: flags, mountPath: /flags}]
  pod: {volumes: [{name: flags, configMap: {name: flags}}]}
  run: cat /version /flags/level > $REPRISE_OUTPUTS/seen; { export -p; cat $REPRISE_CONTEXT; } > surroundings`
		play := func(name, source, seen string) {
			GinkgoHelper()
			space.Apply(rig.Manifest(name, spec))
			run := space.Run(name)
			Expect(run.Succeeds().Steps[0].Source).To(Equal(source))
			Expect(run.Output("a", "seen")).To(Equal(seen))
		}
		space.Sh("kubectl create configmap flags --from-literal level=low")
		moveTag(tag, "1")
		play("first", "", "1\nlow")
		play("same", "first", "1\nlow")
		Expect(space.Run("same").Starts()).To(Equal([]string{"image of a"}))

		moveTag(tag, "2")
		play("moved", "", "2\nlow")
		Expect(editor.exits(0, "history moved", "")).To(ContainSubstring("the nearest entry, from run first, differs in image"))
		Expect(editor.exits(0, "reproduce same --name again", "")).To(MatchRegexp(`a +Ran +identical +identical`))

		space.Sh(`kubectl patch configmap flags -p '{"data": {"level": "high"}}'`)
		play("flagged", "", "2\nhigh")
	})
})
