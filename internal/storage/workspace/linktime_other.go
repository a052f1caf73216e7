//go:build !linux && !darwin

package workspace

import (
	"os"
	"time"
)

// setLinkTime leaves a link with the time of its making: os.Root can only reach the time of its target.
func setLinkTime(*os.Root, string, time.Time) error { return nil }
