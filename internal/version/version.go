// Package version tells which release a program is.
package version

import (
	"runtime/debug"
	"strings"
)

// Unknown is the version of a program that was built with neither a linker flag nor a module version.
const Unknown = "dev"

// Of returns the version that the linker set, or else the module's, which is all that go install leaves.
func Of(linked string) string {
	if linked != Unknown {
		return linked
	}
	if build, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(build.Main.Version, "v") {
		return build.Main.Version[1:]
	}
	return Unknown
}
