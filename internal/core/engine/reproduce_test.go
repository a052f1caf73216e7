package engine_test

import (
	"fmt"
	"testing"

	"github.com/reprise-dev/reprise/api/v1alpha1"
)

// The world gives up on a decision that takes 100 rounds, as one with a round for each item's merge would.
func TestReplayedItemsAreMergedTogether(t *testing.T) {
	const items = 150
	s := &transcript{world: newWorld(t)}
	s.setSpec([]byte(`{"defaults":{"image":"base"},"steps":[{"name":"a","run":"a"},
		{"name":"push","run":"push","effect":true,"forEach":{"items":"steps.a.outputs.list"}}]}`))
	list := "[0"
	for i := 1; i < items; i++ {
		list += fmt.Sprint(",", i)
	}
	s.object.Spec.Steps[0].Outputs = []v1alpha1.Output{{Name: "list", Type: "json"}}
	work := func(text string) {
		for s.settle(); len(s.working()) > 0; s.settle() {
			p := s.working()[0]
			s.finish(p, doings{Files: map[string]string{"file" + s.taskOf(p).Item: text}, Outputs: map[string]string{"list": list + "]"}})
		}
	}
	work("first")
	s.fork("first", []byte(`{"parent":{"name":"first","mode":"Reproduce"}}`))
	work("second")
	if files := s.files(s.run.State().Result("push").Files); len(files) != items+1 || files["file"] != "second" || files["file7"] != "first" {
		t.Errorf("the reproduction has the files %v", files)
	}
}
