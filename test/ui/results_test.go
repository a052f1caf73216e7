package ui

import (
	"bytes"
	"html"
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"strings"

	"github.com/chromedp/chromedp/kb"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/reprise-dev/reprise/api/v1alpha1"
)

// report tells the page around it what its scripts could reach.
const report = `<link rel=stylesheet href=style.css><h1>Coverage</h1><img src="../plot.png"><script>
const tried = get => { try { return String(get()) } catch { return 'refused' } };
onload = async () => parent.postMessage({
  picture: String(document.images[0].naturalWidth), colour: getComputedStyle(document.querySelector('h1')).color, origin, address: location.pathname + document.referrer,
  page: tried(() => parent.location.href), cookie: tried(() => document.cookie), call: await fetch('/api/runs', {mode: 'no-cors'}).then(() => 'sent', () => 'refused'),
}, '*')</script>`

func writeResults(folder string) (plot []byte) {
	GinkgoHelper()
	picture, encoded := image.NewRGBA(image.Rect(0, 0, 240, 80)), &bytes.Buffer{}
	for i := range 240 * 80 {
		picture.Set(i%240, i/240, color.RGBA{uint8(i % 240), 120, uint8(i / 80), 255})
	}
	Expect(png.Encode(encoded, picture)).To(Succeed())
	for name, content := range map[string]string{
		"plot.png": encoded.String(), "scores.csv": "name,score\n\"a, b\",1\n" + strings.ReplaceAll(markup, `"`, "") + ",2\n", "site/index.html": report, "site/style.css": "h1 { color: green }",
		"notes.md": "# Notes\n\nSee [the scores](scores.csv) and [this](javascript:faults.push(1)).\n\n![A plot](plot.png)\n\n" + markup,
	} {
		Expect(os.MkdirAll(filepath.Join(folder, filepath.Dir(name)), 0o755)).To(Succeed())
		Expect(os.WriteFile(filepath.Join(folder, name), []byte(content), 0o644)).To(Succeed())
	}
	return encoded.Bytes()
}

var _ = Describe("With results, the page", func() {
	It("shows and downloads files, and names the failed tests of a fan-out as the plugin does", func() {
		plot := writeResults(filepath.Join(scratch, "out"))
		start("run", `
steps:
- name: draw
  run: |
    cp -r $SCRATCH/out .; ln -s plot.png out/latest
    printf '## Scores\n\n| Sample | Score |\n|---|--:|\n| **s1** | 97 |\n\n![A plot](out/plot.png)\n' > $REPRISE_SUMMARY
- name: test
  forEach: {items: [linux, windows, ../a-platform-with-a-very-long-name-that-nobody-would-cut-short]}
  allowFailure: true
  reports: [junit.xml]
  run: |
    [ $REPRISE_ITEM = windows ] && failure='<failure message="got &lt;b&gt;">at paths_test.go:12</failure>'
    echo "<testsuite><testcase name='TestSum'/><testcase classname='files' name='TestPaths'>${failure:-}</testcase></testsuite>" > junit.xml
    echo $REPRISE_ITEM > $REPRISE_OUTPUTS/platform; mv junit.xml result.xml; mkdir -p "reports/${REPRISE_ITEM#../}"; mv result.xml "reports/${REPRISE_ITEM#../}/junit.xml"
    [ $REPRISE_ITEM != windows ]`).Succeeds()
		open(page("run"))
		sees(".results .tally", "6 tests\n1 failed\n5 passed")
		sees(".results .failure", "got <b>\nat paths_test.go:12")
		sees(".results .markdown td strong", "s1")
		sees(".node.wait", "2/3, 1 failed")
		review("results")
		press(".failure a", "test[windows]")
		sees(".outcome", "Attempt 1\nStepFailed\nExit code 1")
		Eventually(inView).WithArguments(".step h3").Should(BeTrue())
		press(".tabs a", "Results")
		sees(".step .failure", "TestPaths")
		review("item-results")

		By("moving from an item to its log by keyboard")
		focus("aside a", "windows")
		keys(kb.ArrowDown + "\r")
		sees(".step h3", "test [")
		Eventually(text).WithArguments(".step h3").ShouldNot(ContainSubstring("windows"))
		sees(".content", "Nothing logged")
		keys("\t")
		Expect(evaluate[string]("document.activeElement.innerText")).To(Equal("Log"))

		reprise := plugin + " -n " + space.Namespace
		Expect(space.Sh(reprise + " status run")).To(SatisfyAll(
			ContainSubstring("Tests: 1 failed, 5 passed, 0 skipped\n  test[windows]: files TestPaths: got <b>\n"), ContainSubstring("Summary of draw:\n  ## Scores")))
		Expect(space.Sh(reprise + " status run test")).To(SatisfyAll(ContainSubstring("TestPaths"), Not(ContainSubstring("Scores"))))
		copied, err := space.Try(reprise+" cp run test:reports "+scratch+"/all --all-items", "")
		Expect(err).To(HaveOccurred())
		Expect(copied).To(ContainSubstring("1 of 3 items were not copied"), "the files of an allowed failure are not its result")
		Expect(filepath.Glob(scratch + "/all/*/*/junit.xml")).To(ConsistOf(HaveSuffix("/linux/linux/junit.xml"), ContainSubstring("/all/..%2Fa-platform")))

		By("browsing")
		loaded := func(selector string) {
			GinkgoHelper()
			Eventually(evaluate[int]).WithArguments("(picture => (picture?.scrollIntoView(), picture?.naturalWidth ?? 0))(document.querySelector('" + selector + "'))").Should(Equal(240))
		}
		loaded(".results img")
		task(page("run") + "?step=draw&tab=files")
		press(".file summary", "out/plot.png")
		loaded(".file .picture img")
		review("changes")
		press(".switch a", "All files")
		press(".folder a", "out/")
		Eventually(text).WithArguments(".folder a").Should(Equal("site/\nlatest\nnotes.md\nplot.png\nscores.csv"))
		review("folder")
		name, archive := download(".files a", "Download folder")
		Expect(name).To(Equal("run-draw-1-out.tar.gz"))
		Expect(space.Try("tar -xzC "+GinkgoT().TempDir()+" -v | sort | xargs", string(archive))).To(Equal("out/ out/latest out/notes.md out/plot.png out/scores.csv out/site/ out/site/index.html out/site/style.css\n"))
		press(".folder a", "plot.png")
		loaded(".files .picture img")
		name, picture := download(".files a", "Download")
		Expect([]any{name, picture}).To(Equal([]any{"plot.png", plot}))
		task(page("run") + "?step=draw&tab=files&file=out/notes.md")
		sees(".files .markdown", html.UnescapeString(markup)) // Markdown has entities too
		loaded(".files .markdown img")
		Expect(text(".files .markdown a")).To(Equal("the scores"))
		review("markdown")
		press(".markdown a", "the scores")
		sees(".data td", "a, b\n1\n<img src=x")
		review("table")

		By("running HTML where it reaches nothing")
		evaluate[bool]("window.reached = {}; addEventListener('message', ({data}) => { reached = data }); true")
		task(page("run") + "?step=draw&tab=files&file=out/site/index.html")
		Eventually(evaluate[map[string]string]).WithArguments("reached").Should(Equal(map[string]string{
			"picture": "240", "colour": "rgb(0, 128, 0)", "origin": "null", "address": "/sandbox.html", "page": "refused", "cookie": "refused", "call": "refused",
		}))
		review("html")
	})

	It("shows each attempt with its own outcome and findings, and the logs of a recheck and a confirm", func() {
		run := start("run", `
steps:
- {name: write, run: 'if [ -e main.go ]; then echo good > main.go; else echo bad > main.go; fi'}
- {name: review, check: {fix: [write]}, run: 'echo reviewing $(cat main.go); grep -q good main.go || { reprise finding --id naming "x is a poor name"; exit 1; }'}
- {name: format, run: echo good and tidy > main.go}
- {name: pay, effect: true, run: exit 1, confirm: echo asking the bank; echo yes}`)
		run.Await(HaveField("Phase", v1alpha1.PhaseSucceeded))
		open(page("run") + "?step=review")
		sees(".outcome", "Recheck 1\nSucceeded")
		sees(".log", "reviewing good and tidy")
		press(".attempts a", "1")
		sees(".outcome", "Attempt 1\nCheckRefused")
		sees(".findings", "naming\nx is a poor name")
		sees(".log", "reviewing bad")
		review("refusal")
		press(".node", "pay")
		press(".attempts a", "Confirm 1")
		sees(".log", "asking the bank")
	})
})
