package ui

import (
	"github.com/chromedp/chromedp"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = Describe("The page of a viewer", func() {
	It("shows a stored log, and names the role that the files need", func() {
		space.Sh("kubectl create rolebinding viewer --clusterrole reprise-view --user viewer")
		Eventually(space.Try).WithArguments("kubectl auth can-i list wfr --as viewer", "").Should(Equal("yes\n"))
		start("run", "steps: [{name: a, run: seq 1000 | tee file; echo done; exit 1}]")
		address, _ := serve("-n", space.Namespace, "--as", "viewer")
		Expect(chromedp.Do(browser, chromedp.Navigate(address+"#"+page("run")))).To(Succeed())
		sees("button", "Run a again")
		sees(".log", "done")
		press(".tabs a", "Files")
		sees(".files .problem", "you need the ClusterRole edit or reprise-files")
	})
})
