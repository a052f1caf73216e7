package workspace

// beingWritten cannot tell on macOS, which has no leases.
func beingWritten(int) bool { return false }

// extendedAttributes returns none on macOS, which puts its own on ordinary files.
func extendedAttributes(int) []string { return nil }
