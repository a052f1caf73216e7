// Command manager runs the reconciler and the gateway of Reprise, with a folder as its store.
package main

import (
	"github.com/reprise-dev/reprise/internal/manager"
	release "github.com/reprise-dev/reprise/internal/version"
)

// version is set by the linker.
var version = release.Unknown

func main() { manager.Main(release.Of(version)) }
