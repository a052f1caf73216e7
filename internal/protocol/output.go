package protocol

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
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

// decodeNumber accepts what programs print, such as ".5" and "007", which JSON does not.
func decodeNumber(text string) (json.Number, error) {
	if whole, err := strconv.ParseInt(text, 10, 64); err == nil {
		return json.Number(strconv.FormatInt(whole, 10)), nil
	}
	if fraction, err := strconv.ParseFloat(text, 64); err == nil {
		if finite, err := json.Marshal(fraction); err == nil {
			return json.Number(finite), nil
		}
	}
	return "", errors.New("is not a number")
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
