package integration

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/storage/lookup"
	"github.com/reprise-dev/reprise/test/rig"
)

var fence = regexp.MustCompile("(?ms)^```(\\w+)\n(.*?)^```$")

func read(path ...string) string {
	GinkgoHelper()
	text, err := os.ReadFile(filepath.Join(append([]string{rig.Root()}, path...)...))
	Expect(err).NotTo(HaveOccurred())
	return string(text)
}

// blocks returns the fenced blocks of a page that are in a language.
func blocks(page, language string) (found []string) {
	for _, block := range fence.FindAllStringSubmatch(read(page), -1) {
		if block[1] == language {
			found = append(found, block[2])
		}
	}
	return found
}

func pages() []string {
	top, _ := fs.Glob(os.DirFS(rig.Root()), "docs/*.md")
	sorted, _ := fs.Glob(os.DirFS(rig.Root()), "docs/*/*.md")
	return slices.Concat([]string{"README.md", "CONTRIBUTING.md", "CHANGELOG.md"}, top, sorted)
}

// anchors returns the names by which links reach the headings of a page.
func anchors(page string) (names []string) {
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)$`).FindAllStringSubmatch(read(page), -1) {
		words := regexp.MustCompile(`[^\w -]`).ReplaceAllString(strings.ToLower(heading[1]), "")
		names = append(names, strings.ReplaceAll(words, " ", "-"))
	}
	return names
}

var _ = Describe("The docs", func() {
	It("repair a run as they say", func() {
		output := space.Sh(strings.Join(blocks("docs/guides/repair.md", "sh"), "\n"))
		promised := blocks("docs/guides/repair.md", "text")
		Expect(promised).To(HaveLen(3))
		for _, text := range promised {
			Expect(output).To(ContainSubstring(text))
		}
	})

	It("take the README's run through its pause", func() {
		manifest, run := blocks("README.md", "yaml")[0], space.Run("hello")
		space.Apply(manifest)
		pause := run.Pauses(v1alpha1.ReasonStepFailed)
		space.Apply(strings.Replace(manifest, "; exit 1", "", 1))
		for _, command := range regexp.MustCompile(`(?m)^\$ (.*)$`).FindAllStringSubmatch(blocks("README.md", "console")[0], -1) {
			space.Sh(strings.Replace(command[1], "publish-71d899", pause.ID, 1))
		}
		run.Succeeds()
		Expect(run.Starts()).To(Equal([]string{"build", "publish", "publish"}))
	})

	It("give commands for a pause that work", func() {
		run := start(`steps: [{name: a, run: '[ $REPRISE_ATTEMPT = 2 ]'}]`)
		pause := run.Pauses(v1alpha1.ReasonStepFailed)
		script := strings.NewReplacer("NAME", run.Name, `"ID"`, `"`+pause.ID+`"`).Replace(strings.Join(blocks("docs/reference/pauses.md", "sh"), "\n"))
		Expect(space.Sh(script)).To(SatisfyAll(ContainSubstring(pause.Message), ContainSubstring("reuseCount")))
		run.Succeeds()
	})

	DescribeTable("give the outputs that they promise in", func(page string, runs ...string) {
		manifests, promised := blocks(page, "yaml"), blocks(page, "json")
		Expect(promised).To(HaveLen(len(runs)))
		for i, name := range runs {
			space.Apply(manifests[i])
			status := space.Run(name).Await(HaveField("Phase", v1alpha1.PhaseSucceeded))
			Expect(rig.JSON(status.Outputs)).To(MatchJSON(promised[i]))
		}
	},
		Entry("groups.md", "docs/reference/groups.md", "lengths"),
		Entry("templates.md", "docs/reference/templates.md", "greet-ada", "greet-all"),
	)

	It("show only runs, templates and steps that are valid", func(ctx SpecContext) {
		space.Sh("kubectl apply -f config/catalog")
		environment := graph.Environment{Template: func(name string) (*v1alpha1.TemplateSpec, error) {
			template, err := lookup.Sources{API: space.Client, Namespace: space.Namespace}.Template(ctx, name)
			return template.Spec, err
		}}
		checked := 0
		for _, page := range pages() {
			for manifest := range strings.SplitSeq(strings.Join(blocks(page, "yaml"), "---\n"), "---\n") {
				if strings.Contains(manifest, "kind: RunTemplate") {
					space.Apply(manifest)
					var template v1alpha1.RunTemplate
					Expect(yaml.Unmarshal([]byte(manifest), &template)).To(Succeed())
					_, problems := graph.AdmitTemplate(template.Name, environment)
					Expect(problems).To(BeEmpty(), page)
				}
				if strings.HasPrefix(manifest, "- name:") {
					manifest = rig.Manifest("example", "defaults: {image: any}\nsteps:\n"+manifest)
				} else if !strings.Contains(manifest, "kind: WorkflowRun") {
					continue
				}
				output, err := space.Try("kubectl create --dry-run=server -f -", manifest)
				Expect(err).NotTo(HaveOccurred(), "%s: %s", page, output)
				var run v1alpha1.WorkflowRun
				Expect(yaml.Unmarshal([]byte(manifest), &run)).To(Succeed())
				_, problems := graph.CompileSpec(&run.Spec, environment)
				Expect(problems).To(BeEmpty(), page)
				checked++
			}
		}
		Expect(checked).To(BeNumerically(">=", 4))
	})

	It("link only to files and headings that exist", func() {
		var broken []string
		for _, page := range pages() {
			for _, link := range regexp.MustCompile(`\]\(([\w./-]*)(?:#([\w-]+))?\)`).FindAllStringSubmatch(read(page), -1) {
				target := filepath.Join(filepath.Dir(page), cmp.Or(link[1], filepath.Base(page)))
				if _, err := os.Stat(filepath.Join(rig.Root(), target)); err != nil || (link[2] != "" && !slices.Contains(anchors(target), link[2])) {
					broken = append(broken, page+": "+link[0])
				}
			}
		}
		Expect(broken).To(BeEmpty())
	})
})
