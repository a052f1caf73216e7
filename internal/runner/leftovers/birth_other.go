//go:build !linux

package leftovers

import "time"

func birthTime(string) time.Time { return time.Time{} }
