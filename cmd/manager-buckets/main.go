// Command manager-buckets is the manager with drivers for S3, GCS and Azure. It is a program of its own
// because merely linking their SDKs takes 18 MiB of memory.
package main

import (
	_ "gocloud.dev/blob/azureblob"
	_ "gocloud.dev/blob/gcsblob"
	_ "gocloud.dev/blob/s3blob"
	_ "golang.org/x/crypto/x509roots/fallback" // the image has no CA bundle

	"github.com/reprise-dev/reprise/internal/manager"
	release "github.com/reprise-dev/reprise/internal/version"
)

// version is set by the linker.
var version = release.Unknown

func main() { manager.Main(release.Of(version)) }
