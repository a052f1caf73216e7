package ui

import (
	. "github.com/onsi/ginkgo/v2"
)

var _ = Describe("With a memoized step, the page", func() {
	It("names the run that made its result, in the step and in the preview", func() {
		const steps = "steps: [{name: build, memoize: {}, run: echo built > app}, {name: ship, run: cat app}]"
		start("first", steps).Succeeds()
		start("second", "stop: [ship]\n"+steps)
		open(page("second"))
		press(".preview summary", "")
		sees(".pause", "build (Memoized from first)")
		press(".node", "build")
		sees(".step > header", "Memoized")
		sees(".step > header", "from first")
		press(".tabs a", "Files")
		sees(".diff", "+built")
		shoot("memoized")
	})
})
