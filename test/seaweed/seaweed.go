//go:build unix

// Package seaweed runs a real S3 server, SeaweedFS, for tests.
package seaweed

import (
	"bytes"
	"cmp"
	"context"
	"encoding/pem"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/cert"
)

// Env gives the AWS SDK static credentials, and keeps it from looking for others.
var Env = map[string]string{
	"AWS_ACCESS_KEY_ID": "reprise", "AWS_SECRET_ACCESS_KEY": "reprise-secret", "AWS_REGION": "us-east-1",
	"AWS_EC2_METADATA_DISABLED": "true", "AWS_CONFIG_FILE": os.DevNull, "AWS_SHARED_CREDENTIALS_FILE": os.DevNull,
}

// Server is an S3 server, whose bucket "tests" exists.
type Server struct {
	// CA is the PEM of the private CA that has signed the server's certificate.
	CA string

	address, secureAddress string
	command                *exec.Cmd
}

// Start runs the program that WEED names on an address of this machine, with its data in dir. enter is
// a command that gets it into another network namespace, if it is to run in one.
func Start(ctx context.Context, ip, dir string, enter ...string) (*Server, error) {
	ports, err := freePorts(10)
	if err != nil {
		return nil, err
	}
	chain, key, err := cert.GenerateSelfSignedCertKey(ip, nil, nil)
	if err = cmp.Or(err, os.WriteFile(filepath.Join(dir, "tls.crt"), chain, 0o600), os.WriteFile(filepath.Join(dir, "tls.key"), key, 0o600)); err != nil {
		return nil, err
	}
	_, ca := pem.Decode(chain)
	args := slices.Concat(enter, []string{
		os.Getenv("WEED"), "server", "-s3", "-dir=" + dir, "-ip=" + ip, "-ip.bind=" + ip, "-master.telemetry=false",
		"-master.peers=none", "-master.volumeSizeLimitMB=256", "-volume.max=100", "-volume.preStopSeconds=0",
		"-s3.port.https=" + ports[9], "-s3.cert.file=tls.crt", "-s3.key.file=tls.key",
	})
	for i, flag := range []string{"s3.port", "s3.port.grpc", "s3.port.iceberg", "master.port", "master.port.grpc", "volume.port", "volume.port.grpc", "filer.port", "filer.port.grpc"} {
		args = append(args, "-"+flag+"="+ports[i])
	}
	s := &Server{CA: string(ca), address: net.JoinHostPort(ip, ports[0]), secureAddress: net.JoinHostPort(ip, ports[9]), command: exec.Command(args[0], args[1:]...)}
	s.command.Dir, s.command.SysProcAttr, s.command.Env = dir, &syscall.SysProcAttr{Setpgid: true}, os.Environ()
	for name, value := range Env {
		s.command.Env = append(s.command.Env, name+"="+value)
	}
	if err := s.command.Start(); err != nil {
		return nil, err
	}
	var said []byte
	put := func(ctx context.Context, path, data string) bool {
		curl := slices.Concat(enter, []string{
			"curl", "-sS", "--noproxy", "*", "--max-time", "5", "-w", "%{http_code}", "-X", "PUT", "--data-binary", data, "--aws-sigv4", "aws:amz:us-east-1:s3",
			"-H", "x-amz-content-sha256: UNSIGNED-PAYLOAD", "-u", Env["AWS_ACCESS_KEY_ID"] + ":" + Env["AWS_SECRET_ACCESS_KEY"], "http://" + s.address + path,
		})
		said, _ = exec.CommandContext(ctx, curl[0], curl[1:]...).CombinedOutput()
		return bytes.HasSuffix(said, []byte("200"))
	}
	// A new server holds writes back for 15 s, as long as the store waits for an answer. The first write may slip through.
	var hasBucket bool
	err = wait.PollUntilContextTimeout(ctx, 200*time.Millisecond, time.Minute, true, func(ctx context.Context) (bool, error) {
		hasBucket = hasBucket || put(ctx, "/tests", "")
		return hasBucket && put(ctx, "/tests/first", "data") && put(ctx, "/tests/second", "data"), nil
	})
	if err != nil {
		s.Stop()
		return nil, fmt.Errorf("writing to a new bucket: %w: %s", err, said)
	}
	return s, nil
}

func freePorts(count int) (ports []string, err error) {
	for range count {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return nil, err
		}
		defer listener.Close()
		ports = append(ports, strconv.Itoa(listener.Addr().(*net.TCPAddr).Port))
	}
	return ports, nil
}

// URL returns that of a store at a bucket's name and a path.
func (s *Server) URL(path string) string {
	return "s3://" + path + "?use_path_style=true&endpoint=http://" + s.address
}

// SecureURL is URL over HTTPS.
func (s *Server) SecureURL(path string) string {
	return "s3://" + path + "?use_path_style=true&endpoint=https://" + s.secureAddress
}

// ObjectURL returns the HTTP address of an object, given its bucket's name and its key as a path.
func (s *Server) ObjectURL(path string) string { return "http://" + s.address + "/" + path }

// Stop ends the server and what it was started through.
func (s *Server) Stop() {
	_ = syscall.Kill(-s.command.Process.Pid, syscall.SIGKILL)
	_ = s.command.Wait() // it was killed
}
