package main

import (
	"flag"
	"fmt"
	"io"

	"github.com/reprise-dev/reprise/internal/protocol"
	"github.com/reprise-dev/reprise/internal/runner/control"
)

// finding leaves the limits to the runner, which has to know of a finding that breaks them.
func finding(args []string) error {
	var f protocol.Finding
	flags := flag.NewFlagSet("finding", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.StringVar(&f.ID, "id", "", "")
	flags.StringVar(&f.Location, "location", "", "")
	flags.BoolVar(&f.Deferrable, "deferrable", false, "")
	flags.StringVar(&f.Fix, "fix", "", "")
	words, err := parseInterspersed(flags, args)
	if err != nil {
		return usageError{err}
	}
	if f.Message, err = readText(words, protocol.MaxFindingSize); err != nil {
		return err
	}
	// What is too long stays so, and fits a request.
	for _, text := range []*string{&f.ID, &f.Location, &f.Message, &f.Fix} {
		*text = (*text)[:min(len(*text), protocol.MaxFindingSize+1)]
	}
	return control.Send(control.Request{Finding: &f})
}

func baseline(args []string) error {
	if err := noArguments(args); err != nil {
		return err
	}
	dir, err := control.Ask(control.Request{Baseline: true})
	if err != nil {
		return err
	}
	_, err = fmt.Println(dir)
	return err
}
