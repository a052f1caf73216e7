package protocol

import (
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/reprise-dev/reprise/test/bounded"
)

func TestAnOutputOfTooManyValuesIsRefused(t *testing.T) {
	for kind, text := range map[string]string{TypeLines: strings.Repeat("a\n", MaxOutputSize/2), TypeJSON: listOf(`{"":0}`, MaxOutputSize/8)} {
		bounded.Run(t, func() {
			if _, err := (Output{Type: kind}).Decode([]byte(text)); !errors.Is(err, errTooManyValues) {
				t.Errorf("%s: got %v", kind, err)
			}
		})
	}
}

func valuesIn(value any) int {
	count := 1
	switch value := value.(type) {
	case []any:
		for _, element := range value {
			count += valuesIn(element)
		}
	case map[string]any:
		for _, element := range value {
			count += valuesIn(element)
		}
	}
	return count
}

// FuzzOutput checks that an output is refused in words that do not depend on it, or else gives a JSON
// value of its type, within its choices and the count that guards memory.
func FuzzOutput(f *testing.F) {
	for _, text := range []string{"a", "a\r\n\n7", " .5 ", "007", "1e999", "NaN", "0x1p4", "T", `{"a":[1,"\\",",]",{}],"b":null}`, "\xff"} {
		f.Add(text)
	}
	refusals := []string{"is not valid JSON", "is not a number", "is neither true nor false", "is not one of a, 7"}
	f.Fuzz(func(t *testing.T, text string) {
		for output, kind := range map[*Output]any{
			{Type: TypeString, Choices: []string{"a", "7"}}: "", {Type: TypeLines}: []any{}, {Type: TypeLines, Choices: []string{"a", "7"}}: []any{},
			{Type: TypeNumber}: json.Number(""), {Type: TypeBoolean}: false, {Type: TypeJSON}: nil,
		} {
			value, err := output.Decode([]byte(text))
			if err != nil {
				if !slices.Contains(refusals, strings.TrimPrefix(err.Error(), `output "" `)) {
					t.Errorf("%+v: the error may quote a secret: %v", output, err)
				}
				continue
			}
			encoded, err := json.Marshal(value)
			switch {
			case err != nil, kind != nil && reflect.TypeOf(value) != reflect.TypeOf(kind):
				t.Errorf("%+v gives %#v, %v", output, value, err)
			case output.Choices != nil && strings.Trim(string(encoded), `[]",a7`) != "":
				t.Errorf("%+v gives %s", output, encoded)
			case kind == nil && valuesIn(value) > countValues([]byte(text)):
				t.Errorf("%d values were counted as %d", valuesIn(value), countValues([]byte(text)))
			}
		}
	})
}
