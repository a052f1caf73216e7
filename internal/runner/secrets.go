package runner

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// maskSecretOutputs adds to the pod's own Secrets those that reach this attempt through outputs.
func (a *attempt) maskSecretOutputs(ctx context.Context) error {
	outputs := slices.Clone(a.assignment.SecretOutputs)
	if last := a.assignment.Context.Last; last != nil {
		for _, output := range last.Outputs {
			if output.Secret {
				outputs = append(outputs, output)
			}
		}
	}
	var values []string
	unchanged := map[content.Ref]bool{}
	for _, output := range outputs {
		parts, err := a.secretParts(ctx, output)
		if err != nil {
			return fmt.Errorf("a secret output could not be read: %w", err)
		}
		values, unchanged[output.Blob] = append(values, parts...), true
	}
	for _, name := range a.assignment.SecretInputs {
		// Nobody knows which part of a computed value is the secret, so all of it is masked.
		if input := a.assignment.Inputs[name]; !unchanged[content.RefOf(input)] {
			values = append(values, printedForms(input)...)
		}
	}
	a.secrets.SetAttemptValues(values)
	return nil
}

// secretParts returns the Secrets' values in an output. It reads each output once in the life of
// the pod, because all items of a fan-out name the same ones.
func (r *runner) secretParts(ctx context.Context, output content.Value) ([]string, error) {
	if parts, known := r.knownSecretParts[output]; known {
		return parts, nil
	}
	data, err := output.Bytes(ctx, r.gateway)
	if err != nil {
		return nil, err
	}
	parts := output.SecretAt.Of(data)
	for _, part := range parts { // a Secret may itself be a JSON document, from which a step takes one field
		parts = append(parts, printedForms([]byte(part))...)
	}
	r.knownSecretParts[output] = parts
	return parts, nil
}

// printedForms returns a value and, if it is JSON, each string and number in it. A bare true, false
// or null has none: it gives no secret away, and masking those words would garble the log.
func printedForms(value []byte) []string {
	decoded, err := protocol.DecodeJSON(value)
	if err != nil {
		return []string{string(value)}
	}
	if forms := appendScalars(nil, decoded); len(forms) > 0 || bytes.ContainsRune(value, '{') {
		return append(forms, string(value))
	}
	return nil
}

func appendScalars(forms []string, value any) []string {
	switch value := value.(type) {
	case nil, bool:
	case []any:
		for _, element := range value {
			forms = appendScalars(forms, element)
		}
	case map[string]any:
		for _, element := range value {
			forms = appendScalars(forms, element)
		}
	default:
		text := fmt.Sprint(value)
		quoted, _ := readableJSON(text) // a string always encodes
		forms = append(forms, text, strings.TrimSuffix(strings.TrimPrefix(string(quoted), `"`), `"`))
	}
	return forms
}
