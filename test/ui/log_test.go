package ui

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = Describe("With logs, the page", func() {
	It("finds a line, links to it, and follows a log past what is kept without disturbing its reader", func() {
		start("run", `
steps:
- name: build
  retry: {attempts: 2, backoff: 10ms}
  run: |
    await() { until [ -e $SCRATCH/$1 ]; do sleep 0.05; done; }
    [ $REPRISE_ATTEMPT = 1 ] || { echo second attempt; exit; }
    seq 12344; printf '\033[1;31mError:\033[0m no such module\n'; seq 12346 40000
    printf '\033[?25l\033]0;title\007 10%%\r 50%%\r\033[K\033[32mdone\033[0m\n'
    await more; echo more
    await flood; head -n 20000 < <(yes $(printf %01000d 0)); echo after the flood
    await last; echo still here
    await end; exit 1`)
		open(page("run"))
		sees(".log", "40000\ndone")
		Expect(text(".line .fg2")).To(Equal("done"))
		review("live")

		By("keeping a selection")
		evaluate[bool]("getSelection().selectAllChildren(document.querySelector('.line:last-child')); true")
		space.Sh("touch " + scratch + "/more")
		sees(".state", "40,002 lines · live, held while text is selected")
		Expect(strings.TrimSpace(evaluate[string]("getSelection().toString()"))).To(Equal("done"))
		evaluate[bool]("getSelection().removeAllRanges(); true")
		sees(".log", "done\nmore")

		By("searching")
		focus("input[name=red]", "")
		keys(" ")
		sees(".line.marked", "Error: no such module")
		keys(" ")
		fill("input[name=find]", "2345")
		sees(".tally", "1 of 13")
		keys("\r")
		sees(".tally", "2 of 13")
		fill("input[name=find]", "NO SUCH")
		sees(".tally", "1 of 1")
		Eventually(text).WithArguments(".line.marked").Should(HavePrefix("Error"))
		Expect(evaluate[int]("CSS.highlights.get('found').size")).To(Equal(1))
		review("search")

		By("scrolling to lines that were not fetched")
		evaluate[int]("document.querySelector('.log').scrollTop = 0")
		sees(".log", "\n12000\n")

		By("opening the copied link in someone else's page")
		press("button", "Copy link")
		place := "#" + page("run") + "?step=build&attempt=1&line=12345"
		Expect(evaluate[string]("copied")).To(Equal("kubectl reprise ui '" + place + "'"))
		address, _ := serve(place)
		visit(address)
		Eventually(inView).WithArguments(".line.marked").Should(BeTrue())
		Expect(text(".line.marked")).To(HavePrefix("Error"))

		By("following past what is kept")
		press("button", "End")
		space.Sh("touch " + scratch + "/flood")
		sees(".log", "after the flood")
		sees(".state", "60,003 lines")
		sees(".state", "dropped after line")
		space.Sh("touch " + scratch + "/last")
		sees(".log", "still here")
		task(page("run") + "?step=build&attempt=1&line=54000")
		sees(".gap", "dropped here")
		review("gap")

		By("staying with the attempt that is being read")
		address, _ = serve("-n", space.Namespace, "run", "build")
		Expect(address).To(HaveSuffix("/#" + page("run") + "?step=build"))
		visit(address)
		sees(".log", "still here")
		focus(".log", "")
		keys(" ")
		space.Sh("touch " + scratch + "/end")
		sees("h1", "Succeeded")
		sees(".attempts", "2")
		Expect(text(".outcome")).To(HavePrefix("Attempt 1"))
		press(".attempts a", "2")
		sees(".log", "second attempt")
		name, log := download(".toolbar a", "Download")
		Expect(name + " " + string(log)).To(Equal("run-build-2.log second attempt\n"))
	})
})
