//go:build !unix

package store

import "io/fs"

func namesOf(fs.FileInfo) int64 { return 1 }
