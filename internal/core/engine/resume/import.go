package resume

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/expr"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// importResult makes a release supply the result that an entry imports.
func (j *Judge) importResult(imported *v1alpha1.Import, step *graph.Step, release *record.Released) error {
	release.Tasks = slices.DeleteFunc(release.Tasks, func(id record.TaskID) bool {
		return id.Role != record.RoleStep || (imported.Item != "" && id.Item != imported.Item)
	})
	switch whole := (record.TaskID{Step: step.Name}); {
	case step.Name == graph.CheckoutName:
		return inapplicable("The checkout cannot be imported, since every step needs its files")
	case step.ForEach == nil && j.State.Task(whole).IsWork():
		return inapplicable("Step %s has not stopped yet", step.Name)
	case step.ForEach == nil && imported.Item == "":
		release.Tasks = []record.TaskID{whole}
	case len(release.Tasks) != 1:
		return inapplicable("An import stands for one held item of step %s, which import.item must name", step.Name)
	}
	written, outputs := map[string][]byte{}, map[string]content.Value{}
	for name, value := range imported.Outputs {
		written[name] = asWritten(step.Output(name), graph.Decode(value))
		outputs[name] = content.TextValue(written[name])
	}
	if err := protocol.CheckOutputs(step.Outputs, written); err != nil {
		return inapplicable("The import does not fit step %s: %v", step.Name, err)
	}
	release.Supplied = &record.Supplied{Origin: v1alpha1.OriginImported, Outputs: outputs, Source: imported.Source, Files: importedFiles(imported)}
	return nil
}

func importedFiles(imported *v1alpha1.Import) content.Ref {
	files := cmp.Or(imported.Files, &v1alpha1.Blob{})
	return content.Ref{Digest: content.Digest(files.Digest), Size: files.Size}
}

// asWritten returns an imported value as the step would have written it.
func asWritten(declared protocol.Output, value any) []byte {
	if elements, ok := value.([]any); ok && declared.Type == protocol.TypeLines {
		lines := make([]string, len(elements))
		for i, element := range elements {
			lines[i] = string(expr.Render(element))
		}
		return []byte(strings.Join(lines, "\n"))
	}
	text := expr.Render(value)
	if declared.Type == protocol.TypeJSON && !json.Valid(text) {
		return expr.Encode(value)
	}
	return text
}
