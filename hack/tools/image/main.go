// Command image writes an image archive that holds static programs and nothing else. The same
// programs always give the same archive.
//
//	image -name reprise:0.1.0 -output reprise.tar PROGRAM...
//
// Each program is put in the root folder, and the first is the entrypoint.
package main

import (
	"archive/tar"
	"bytes"
	"flag"
	"io"
	"log"
	"os"
	"path/filepath"
	"runtime"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
)

// user is numeric so that the kubelet can verify runAsNonRoot.
const user = "65532:65532"

func main() {
	log.SetFlags(0)
	reference := flag.String("name", "", "name and tag of the image")
	arch := flag.String("arch", runtime.GOARCH, "architecture of the programs")
	output := flag.String("output", "", "archive to write")
	flag.Parse()
	if *reference == "" || *output == "" || flag.NArg() == 0 {
		log.Fatal("usage: image -name NAME:TAG -output ARCHIVE [-arch GOARCH] PROGRAM...")
	}

	tag, err := name.NewTag(*reference)
	if err != nil {
		log.Fatal(err)
	}
	image, err := build(*arch, flag.Args())
	if err != nil {
		log.Fatal(err)
	}
	if err := tarball.WriteToFile(*output, tag, image); err != nil {
		log.Fatal(err)
	}
}

func build(arch string, programs []string) (v1.Image, error) {
	image, err := mutate.ConfigFile(empty.Image, &v1.ConfigFile{
		OS:           "linux",
		Architecture: arch,
		RootFS:       v1.RootFS{Type: "layers"},
		Config:       v1.Config{User: user, Entrypoint: []string{"/bin/" + filepath.Base(programs[0])}},
	})
	if err != nil {
		return nil, err
	}
	for _, program := range programs {
		layer, err := programLayer(program)
		if err != nil {
			return nil, err
		}
		if image, err = mutate.AppendLayers(image, layer); err != nil {
			return nil, err
		}
	}
	return image, nil
}

func programLayer(path string) (v1.Layer, error) {
	program, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var archive bytes.Buffer
	writer := tar.NewWriter(&archive)
	if err := writer.WriteHeader(&tar.Header{Name: "bin/" + filepath.Base(path), Mode: 0o755, Size: int64(len(program))}); err != nil {
		return nil, err
	}
	if _, err := writer.Write(program); err != nil {
		return nil, err
	}
	if err := writer.Close(); err != nil {
		return nil, err
	}
	open := func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(archive.Bytes())), nil }
	return tarball.LayerFromOpener(open, tarball.WithCompressedCaching)
}
