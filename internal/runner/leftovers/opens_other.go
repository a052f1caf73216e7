//go:build !linux

package leftovers

import "errors"

// openWatch needs Linux, as containers do.
type openWatch struct{}

func watchOpens([]string) (*openWatch, error) { return nil, errors.ErrUnsupported }

func (*openWatch) check() error { return nil }
