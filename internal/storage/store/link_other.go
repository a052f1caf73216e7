//go:build !unix

package store

import "io/fs"

func sharedFile(fs.FileInfo) (id fileID, shared bool) { return fileID{}, false }
