package protocol

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// The types of an output.
const (
	TypeString  = "string"
	TypeNumber  = "number"
	TypeBoolean = "boolean"
	TypeJSON    = "json"
	TypeLines   = "lines"
)

var errTooManyValues = fmt.Errorf("has more than %d lines or values; pass that much as a string or a file", MaxOutputValues)

// Output is a declared output. The zero Type is TypeString.
type Output struct {
	Name    string   `json:"name"`
	Type    string   `json:"type,omitempty"`
	Choices []string `json:"choices,omitempty"`
	// FromStdout says that the runner writes the output's file, with the command's standard output.
	FromStdout bool `json:"fromStdout,omitempty"`
}

// Decode checks an output's text against its declaration and returns it as a JSON value: a string,
// json.Number, bool, []any, map[string]any or nil. Errors never quote the text, which may be secret.
func (o Output) Decode(text []byte) (any, error) {
	value, err := o.decode(text)
	if err != nil {
		return nil, fmt.Errorf("output %q %w", o.Name, err)
	}
	return value, nil
}

func (o Output) decode(text []byte) (any, error) {
	switch o.Type {
	case TypeLines:
		lines := []any{}
		for line := range strings.Lines(string(text)) {
			if line = strings.TrimRight(line, "\r\n"); line == "" {
				continue
			}
			if err := o.checkChoice(line); err != nil {
				return nil, err
			}
			if len(lines) == MaxOutputValues {
				return nil, errTooManyValues
			}
			lines = append(lines, line)
		}
		return lines, nil
	case TypeJSON:
		if countValues(text) > MaxOutputValues {
			return nil, errTooManyValues
		}
		value, err := DecodeJSON(text)
		if err != nil {
			return nil, errors.New("is not valid JSON")
		}
		return value, nil
	case TypeNumber:
		number, err := decodeNumber(strings.TrimSpace(string(text)))
		return number, errors.Join(err, o.checkChoice(strings.TrimSpace(string(text))))
	case TypeBoolean:
		value, err := strconv.ParseBool(strings.TrimSpace(string(text)))
		if err != nil {
			return nil, errors.New("is neither true nor false")
		}
		return value, nil
	default:
		return string(text), o.checkChoice(string(text))
	}
}

// decimalNumber matches a number's minus, its whole part without leading zeros, its fraction and its exponent.
var decimalNumber = regexp.MustCompile(`^(?:\+|(-))?0*(\d*)(?:(\.\d+)|\.)?([eE][-+]?\d+)?$`)

// decodeNumber keeps a number's digits. It also accepts what programs print and JSON forbids, such
// as ".5" and "007", which become 0.5 and 7.
func decodeNumber(text string) (json.Number, error) {
	nearest, err := strconv.ParseFloat(text, 64)
	if parts := decimalNumber.FindStringSubmatch(text); parts != nil && !errors.Is(err, strconv.ErrSyntax) {
		return json.Number(parts[1] + cmp.Or(parts[2], "0") + parts[3] + parts[4]), nil
	}
	if finite, notFinite := json.Marshal(nearest); err == nil && notFinite == nil { // such as 0x1p4
		return json.Number(finite), nil
	}
	return "", errors.New("is not a number")
}

// DecodeRounded is Decode for a stored output without content.Value.ExactNumbers. Its numbers become
// int64 or float64, because the stored keys of the steps that read it were made from those.
func (o Output) DecodeRounded(text []byte) (any, error) {
	value, err := o.Decode(text)
	if value = rounded(value); err == nil && o.Type == TypeNumber {
		// A number output such as 2.0 was read as the integer 2.
		printed, err := json.Marshal(value)
		return rounded(json.Number(printed)), err
	}
	return value, err
}

func rounded(value any) any {
	switch value := value.(type) {
	case json.Number:
		if whole, err := value.Int64(); err == nil {
			return whole
		}
		nearest, _ := value.Float64() // out of range gives an infinity, which cannot be passed on
		return nearest
	case []any:
		for i, element := range value {
			value[i] = rounded(element)
		}
	case map[string]any:
		for name, member := range value {
			value[name] = rounded(member)
		}
	}
	return value
}

func (o Output) checkChoice(text string) error {
	if len(o.Choices) > 0 && !slices.Contains(o.Choices, text) {
		return fmt.Errorf("is not one of %s", strings.Join(o.Choices, ", "))
	}
	return nil
}

// DecodeJSON returns the one JSON value in text, with numbers as json.Number.
func DecodeJSON(text []byte) (any, error) {
	if !json.Valid(text) {
		return nil, errors.New("not valid JSON")
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	var value any
	err := decoder.Decode(&value)
	return value, err
}

// countValues returns how many values a JSON text has at any depth, without making them. An empty
// list or object counts twice.
func countValues(text []byte) int {
	count, quoted := 1, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case !quoted && (c == ',' || c == '[' || c == '{'):
			count++
		}
	}
	return count
}

// CheckOutputs reports the first declared output that is absent or does not fit.
func CheckOutputs(declared []Output, written map[string][]byte) error {
	for _, output := range declared {
		text, ok := written[output.Name]
		if !ok {
			return fmt.Errorf("output %q is missing", output.Name)
		}
		if _, err := output.Decode(text); err != nil {
			return err
		}
	}
	return nil
}
