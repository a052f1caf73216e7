package main

import (
	"errors"
	"flag"
	"io"
	"strings"
	"time"

	"github.com/reprise-dev/reprise/internal/core/duration"
	"github.com/reprise-dev/reprise/internal/protocol"
	"github.com/reprise-dev/reprise/internal/runner/control"
)

func pause(args []string) error {
	request, err := parsePause(args, time.Now())
	if err != nil {
		return usageError{err}
	}
	if err := control.Send(control.Request{Pause: &request}); err != nil {
		return err
	}
	return errPaused
}

func parsePause(args []string, now time.Time) (protocol.PauseRequest, error) {
	var wakeUps []time.Time
	flags := flag.NewFlagSet("pause", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.Func("until", "", func(text string) error {
		until, err := duration.ParseTime(text)
		wakeUps = append(wakeUps, until)
		return err
	})
	flags.Func("for", "", func(text string) error {
		wait, err := duration.Parse(text)
		wakeUps = append(wakeUps, now.Add(wait))
		return err
	})
	words, err := parseInterspersed(flags, args)
	if err != nil {
		return protocol.PauseRequest{}, err
	}

	request := protocol.PauseRequest{Message: strings.Join(words, " ")}
	if len(wakeUps) > 1 {
		return protocol.PauseRequest{}, errors.New("it takes only one of --until and --for")
	}
	if len(wakeUps) == 1 {
		request.Until = wakeUps[0].UTC()
	}
	return request, nil
}

// parseInterspersed returns the arguments that are not flags, wherever they stand.
func parseInterspersed(flags *flag.FlagSet, args []string) ([]string, error) {
	var words []string
	for len(args) > 0 {
		if err := flags.Parse(args); err != nil {
			return nil, err
		}
		parsed := len(args) - flags.NArg()
		if flags.NArg() == 0 || parsed > 0 && args[parsed-1] == "--" {
			return append(words, flags.Args()...), nil
		}
		words, args = append(words, flags.Arg(0)), flags.Args()[1:]
	}
	return words, nil
}
