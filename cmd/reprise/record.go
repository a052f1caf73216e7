package main

import (
	"strings"

	"github.com/reprise-dev/reprise/internal/runner/control"
)

func record(args []string) error {
	if len(args) == 0 {
		return usagef("it takes KEY=VALUE, such as go=1.26.5")
	}
	records := map[string]string{}
	for _, arg := range args {
		key, value, found := strings.Cut(arg, "=")
		if !found {
			return usagef("%.80q is not KEY=VALUE; quote a value that has blanks", arg)
		}
		records[key] = strings.TrimSpace(value)
	}
	return control.Send(control.Request{Records: records})
}
