// Package crd gives Go programs the generated CustomResourceDefinitions.
package crd

import "embed"

// Files holds one definition in each bases/*.yaml.
//
//go:embed bases/*.yaml
var Files embed.FS
