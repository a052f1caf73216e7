// Command manager-buckets is the manager with drivers for S3, GCS and Azure. It is a program of its own
// because merely linking their SDKs takes 18 MiB of memory.
package main

import (
	"crypto/x509"
	"log"
	"os"

	_ "gocloud.dev/blob/azureblob"
	_ "gocloud.dev/blob/gcsblob"
	_ "gocloud.dev/blob/s3blob"

	"github.com/reprise-dev/reprise/internal/manager"
	release "github.com/reprise-dev/reprise/internal/version"
)

// version is set by the linker.
var version = release.Unknown

func main() {
	trusted, err := roots(os.Getenv(caVariable))
	if err != nil {
		log.Fatal(err)
	}
	x509.SetFallbackRoots(trusted)
	manager.Main(release.Of(version))
}
