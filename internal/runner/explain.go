package runner

import (
	"errors"
	"fmt"

	"golang.org/x/sys/unix"

	"github.com/reprise-dev/reprise/internal/protocol"
)

const (
	volumeFull = "the workspace's volume is full, so raise pod.workspace.size"
	brokenPipe = "a program wrote to a pipe whose reader had ended, as seq does in `seq 1000000 | head`; " +
		"if that is meant, write `{ seq 1000000 || [ $? = 141 ]; } | head`, or `set +o pipefail` before it"
	// fullBelow is the free space under which a volume counts as full. A failed write can leave a little.
	fullBelow = 1 << 20
)

// explainFailure returns a clause for a failure whose exit code does not tell its cause, or "".
func (a *attempt) explainFailure(exitCode int) string {
	switch {
	case isFull(a.layout.root.Path):
		return "; " + volumeFull
	case exitCode == protocol.ExitBrokenPipe:
		return "; " + brokenPipe
	case exitCode == protocol.ExitNotFound:
		return a.wrapHint()
	default:
		return ""
	}
}

func isFull(dir string) bool {
	var volume unix.Statfs_t
	if unix.Statfs(dir, &volume) != nil {
		return false
	}
	// A filesystem with no fixed size or number of files gives zero for those.
	return (volume.Blocks > 0 && volume.Bavail*uint64(volume.Bsize) < fullBelow) || (volume.Files > 0 && volume.Ffree == 0)
}

// explainFull adds the way out to an error of the runner's own that comes from a full volume.
func explainFull(err error) error {
	if errors.Is(err, unix.ENOSPC) || errors.Is(err, unix.EDQUOT) {
		return fmt.Errorf("%w; %s", err, volumeFull)
	}
	return err
}
