// Command manager runs the reconciler and the gateway of Reprise, with a folder as its store.
package main

import (
	"github.com/reprise-dev/reprise/internal/manager"
)

// version is set by the linker.
var version = "dev"

func main() { manager.Main(version) }
