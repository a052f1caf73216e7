// Command image makes an image that holds static programs and nothing else. The same programs
// always give the same image.
//
//	image -name reprise:0.1.0 [-output reprise.tar] [-push] [-runner PROGRAM] -folder ARCH=FOLDER... PROGRAM...
//
// Each architecture's programs are taken from its folder and put in /bin. The first is the entrypoint.
// The runner is also linked into /runner, which pods can mount without the others.
package main

import (
	"archive/tar"
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"strings"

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
	if err := run(os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func run(args []string) error {
	flags := flag.NewFlagSet("image", flag.ExitOnError)
	reference := flags.String("name", "", "name and tag of the image")
	output := flags.String("output", "", "archive to write")
	pushes := flags.Bool("push", false, "push the image to the registry in its name")
	runner := flags.String("runner", "", "the program that is also linked into /runner")
	var folders []string
	flags.Func("folder", "`ARCH=FOLDER` with the programs; once for each architecture", func(value string) error {
		folders = append(folders, value)
		return nil
	})
	if err := flags.Parse(args); err != nil || (*output == "" && !*pushes) || len(folders) == 0 || flags.NArg() == 0 {
		return errors.New("usage: image -name NAME:TAG [-output ARCHIVE] [-push] -folder ARCH=FOLDER PROGRAM")
	}
	tag, err := name.NewTag(*reference)
	if err != nil {
		return err
	}
	images := make([]v1.Image, len(folders))
	for i, argument := range folders {
		arch, folder, _ := strings.Cut(argument, "=")
		if images[i], err = build(arch, folder, *runner, flags.Args()); err != nil {
			return fmt.Errorf("%s: %w", argument, err)
		}
	}
	if *output != "" {
		err = save(*output, tag, images)
	}
	if err == nil && *pushes {
		err = push(tag, images)
	}
	return err
}

func build(arch, folder, runner string, programs []string) (v1.Image, error) {
	image, err := mutate.ConfigFile(empty.Image, &v1.ConfigFile{
		OS:           "linux",
		Architecture: arch,
		RootFS:       v1.RootFS{Type: "layers"},
		Config:       v1.Config{User: user, Entrypoint: []string{"/bin/" + programs[0]}},
	})
	if err != nil {
		return nil, err
	}
	for _, program := range programs {
		layer, err := programLayer(filepath.Join(folder, program), program == runner)
		if err != nil {
			return nil, err
		}
		if image, err = mutate.AppendLayers(image, layer); err != nil {
			return nil, err
		}
	}
	return image, nil
}

func programLayer(path string, isRunner bool) (v1.Layer, error) {
	program, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var archive bytes.Buffer
	writer := tar.NewWriter(&archive)
	file := filepath.Base(path)
	if err := writer.WriteHeader(&tar.Header{Name: "bin/" + file, Mode: 0o755, Size: int64(len(program))}); err != nil {
		return nil, err
	}
	if _, err := writer.Write(program); err != nil {
		return nil, err
	}
	if isRunner {
		if err := writer.WriteHeader(&tar.Header{Typeflag: tar.TypeLink, Name: "runner/" + file, Linkname: "bin/" + file, Mode: 0o755}); err != nil {
			return nil, err
		}
	}
	if err := writer.Close(); err != nil {
		return nil, err
	}
	open := func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(archive.Bytes())), nil }
	return tarball.LayerFromOpener(open, tarball.WithCompressedCaching)
}
