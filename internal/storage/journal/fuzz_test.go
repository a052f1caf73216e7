package journal

import (
	"maps"
	"slices"
	"testing"

	"github.com/reprise-dev/reprise/api/v1alpha1"
)

// FuzzChain takes edits to a chain of five, three bytes each. What is believed must link up, and must be
// the chain that was written unless a digest was forged or damage is reported.
func FuzzChain(f *testing.F) {
	f.Add([]byte{})
	for edit := range byte(9) {
		f.Add([]byte{2, edit, 1})
		f.Add([]byte{4, edit, 2, 4, 8, 0})
	}
	f.Fuzz(func(t *testing.T, edits []byte) {
		all, head := checkpointSet{}, v1alpha1.Head{}
		var written []string
		for sequence := int64(1); sequence <= 5; sequence++ {
			checkpoint := &v1alpha1.RunCheckpoint{Spec: v1alpha1.RunCheckpointSpec{Format: Format, Run: run.Name, Sequence: sequence, Previous: head.Digest}}
			checkpoint.Name, checkpoint.Spec.Digest = Name(run.Name, sequence), digest(&checkpoint.Spec)
			all[sequence], head, written = checkpoint, v1alpha1.Head{Sequence: sequence, Digest: checkpoint.Spec.Digest}, append(written, checkpoint.Spec.Digest)
		}
		forged := false
		for edit := range slices.Chunk(edits[:len(edits)/3*3], 3) {
			if at := int64(edit[0]%8) + 1; all[at] != nil {
				forged = tamper(all, at, edit[1], int64(int8(edit[2]))) || forged
			}
		}
		chain, journal, err := all.chain(run, []*v1alpha1.Head{&head})
		if err != nil && !IsDamage(err) {
			t.Fatal(err)
		}
		previous, believed := v1alpha1.Head{}, []string{}
		for _, checkpoint := range chain {
			if spec := &checkpoint.Spec; spec.Previous != previous.Digest || spec.Sequence <= previous.Sequence || spec.Digest != digest(spec) {
				t.Fatalf("%+v is believed after %+v", spec, previous)
			}
			previous, believed = v1alpha1.Head{Sequence: checkpoint.Spec.Sequence, Digest: checkpoint.Spec.Digest}, append(believed, checkpoint.Spec.Digest)
		}
		if journal.Head != previous || err == nil && previous.Sequence < slices.Max(append(slices.Collect(maps.Keys(all)), head.Sequence)) {
			t.Fatalf("the journal is at %+v, and its chain at %+v: %v", journal.Head, previous, err)
		}
		if !forged && !slices.Equal(believed, written[:len(believed)]) {
			t.Fatalf("%v is believed, and %v was written", believed, written)
		}
	})
}

func tamper(all checkpointSet, at int64, how byte, n int64) (forged bool) {
	switch spec := &all[at].Spec; how % 9 {
	case 0:
		delete(all, at)
	case 1:
		spec.Events += "x"
	case 2:
		spec.Sequence = n
	case 3:
		spec.Skips = n
	case 4:
		spec.Format++
	case 5:
		spec.Run += "x"
	case 6:
		if spec.Previous = ""; all[n] != nil {
			spec.Previous = all[n].Spec.Digest
		}
	case 7:
		if n > 0 {
			all[n] = all[at].DeepCopy()
			all[n].Name = Name(run.Name, n)
		}
	default:
		spec.Digest, forged = digest(spec), true
	}
	return forged
}
