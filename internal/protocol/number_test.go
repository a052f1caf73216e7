package protocol

import (
	"encoding/json"
	"testing"
)

func TestANumberOutputKeepsItsDigits(t *testing.T) {
	for text, want := range map[string]struct {
		exact   json.Number
		rounded any
	}{
		"1.0\n":                {"1.0", int64(1)},
		"1e-07":                {"1e-07", 1e-7},
		"18446744073709551557": {"18446744073709551557", 18446744073709551557.0},
		"-.50":                 {"-0.50", -0.5},
		"+007":                 {"7", int64(7)},
		"0":                    {"0", int64(0)},
		"5.":                   {"5", int64(5)},
		"0x1p4":                {"16", int64(16)},
	} {
		output := Output{Type: TypeNumber}
		if got, err := output.Decode([]byte(text)); err != nil || got != want.exact {
			t.Errorf("%q is read as %#v, %v", text, got, err)
		}
		if got, err := output.DecodeRounded([]byte(text)); err != nil || got != want.rounded {
			t.Errorf("%q is rounded to %#v, %v", text, got, err)
		}
	}
	for _, text := range []string{"", ".", "-", "e5", "NaN", "Inf", "1,5"} {
		if got, err := (Output{Type: TypeNumber}).Decode([]byte(text)); err == nil {
			t.Errorf("%q is read as %v", text, got)
		}
	}
}
