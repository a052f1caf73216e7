package ui

import (
	"os"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = Describe("With groups, the page", func() {
	It("opens an item, shows a step inside it, and resumes all items at once", func() {
		run := start("run", `
steps:
- {name: prepare, steps: [{name: fetch, run: echo fetched > data}]}
- name: sample
  forEach: {items: [s1, s2, s3]}
  steps:
  - {name: trim, with: {ID: item}, run: 'echo trimming $ID; echo $ID > trimmed-$ID'}
  - {name: align, with: {ID: item}, run: 'echo aligning $ID; [ $ID = s1 ] || [ -e $SCRATCH/mended ]'}
outputs: [{name: samples, value: steps.sample.keys}]`)
		open(page("run"))
		sees(".pause", "sample[s2]/align")
		sees(".pause", "sample[s3]/align")
		press(".pause header a", "sample[s3]/align")
		sees(".log", "aligning s3")
		Eventually(text).WithArguments(".inside").Should(Equal("Inside sample, item s3"))
		review("group-step")

		press(".inside a", "sample")
		Eventually(text).WithArguments("aside li").Should(MatchRegexp(`^s2\s*StepFailed\s*s3\s*StepFailed\s*s1\s*Succeeded$`))
		Eventually(text).WithArguments(".node strong").Should(Equal("prepare\nsample"), "no item's steps are drawn until one is chosen")
		press("aside a", "s1")
		sees(".inside", "item s1")
		press(".tabs a", "Files")
		sees(".files", "trimmed-s1")
		review("group-item")
		press(".level .node", "trim")
		sees(".log", "trimming s1")

		press(".node", "prepare")
		press(".level .node", "fetch")
		press(".tabs a", "Files")
		sees(".diff", "+fetched")

		task(page("run") + "?step=sample[s2]")
		sees(".inside", "item s2")
		Expect(os.WriteFile(filepath.Join(scratch, "mended"), nil, 0o644)).To(Succeed())
		press(".pause button", "1 other item")
		sees("h1", "Succeeded")
		run.Succeeds()
		Eventually(text).WithArguments(".pause header .badge").Should(Equal("Answered\nAnswered"))
		sees(".entries", `["s1","s2","s3"]`)
		Eventually(text).WithArguments(".timeline > a").Should(Equal("prepare/fetch\nsample/trim\nsample/align"))
		shoot("group-done")
	})
})
