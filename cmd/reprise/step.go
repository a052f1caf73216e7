package main

import (
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/reprise-dev/reprise/internal/protocol"
	"github.com/reprise-dev/reprise/internal/runner/control"
)

func usage(args []string) error {
	amounts, err := parseAmounts(args)
	if err != nil {
		return usageError{err}
	}
	return control.Send(control.Request{Usage: amounts})
}

// parseAmounts reads any mixture of METER=AMOUNT and METER AMOUNT.
func parseAmounts(args []string) ([]control.Amount, error) {
	if len(args) == 0 {
		return nil, usagef("it takes METER=AMOUNT, such as usd=0.25")
	}
	var amounts []control.Amount
	for ; len(args) > 0; args = args[1:] {
		meter, text, joined := strings.Cut(args[0], "=")
		if !joined && len(args) > 1 {
			args, text = args[1:], args[1]
		}
		value, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
		if err != nil {
			return nil, fmt.Errorf("the amount of %s must be a number, not %q", meter, text)
		}
		amount := control.Amount{Meter: meter, Value: value}
		if err := amount.Validate(); err != nil {
			return nil, err
		}
		amounts = append(amounts, amount)
	}
	return amounts, nil
}

func note(args []string) error {
	text, err := readText(args, protocol.MaxNoteSize)
	if err != nil {
		return err
	}
	return control.Send(control.Request{Note: text})
}

// readText joins words, or else reads standard input.
func readText(words []string, limit int64) (string, error) {
	text := strings.Join(words, " ")
	if len(words) == 0 || text == "-" {
		// Enough for the runner to see that the text is too long, with its final newline dropped.
		data, err := io.ReadAll(io.LimitReader(os.Stdin, limit+2))
		if err != nil {
			return "", err
		}
		text = strings.TrimSuffix(string(data), "\n")
	}
	if strings.TrimSpace(text) == "" {
		return "", usagef("it takes a text, as arguments or on standard input")
	}
	return text, nil
}

func save(args []string) error {
	if err := noArguments(args); err != nil {
		return err
	}
	return control.Send(control.Request{Save: true})
}
