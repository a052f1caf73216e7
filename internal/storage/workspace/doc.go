// Package workspace moves trees between a store and the disk. Workspace and Empty need Linux or
// macOS; Extract works everywhere.
package workspace
