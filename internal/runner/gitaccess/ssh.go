package gitaccess

import (
	"cmp"
	"crypto/ed25519"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/knownhosts"
)

const connectLimit = 30 * time.Second

// sshCall is what git asks of ssh: [OPTION...] [-p PORT] [USER@]HOST COMMAND.
type sshCall struct {
	server        endpoint
	user, command string
}

func parseSSHCall(args []string) (sshCall, error) {
	if len(args) < 2 {
		return sshCall{}, errors.New("it takes a host and a command")
	}
	options, host := args[:len(args)-2], args[len(args)-2]
	call := sshCall{user: "git", command: args[len(args)-1]}
	if at := strings.LastIndex(host, "@"); at >= 0 {
		call.user, host = host[:at], host[at+1:]
	}
	var port string
	if i := slices.Index(options, "-p"); i >= 0 && i+1 < len(options) {
		port = options[i+1]
	}
	call.server = newEndpoint("ssh", host, port)
	return call, nil
}

// SSH stands in for the ssh program, on the standard streams of this process. OpenSSH would refuse
// to run as a user that the image does not list, and to read a key with the mode of a Secret's volume.
// For any other server than the repository's, the image's own ssh replaces this process.
func (a Access) SSH(args []string) error {
	call, err := parseSSHCall(args)
	if err != nil {
		return err
	}
	if !a.isFor(call.server) {
		program, err := exec.LookPath("ssh")
		if err != nil {
			return fmt.Errorf("the git Secret is not for %s, and the image has no ssh", call.server.address())
		}
		return syscall.Exec(program, append([]string{"ssh"}, args...), os.Environ())
	}
	client, err := a.connect(call)
	if err != nil {
		return err
	}
	defer client.Close()
	session, err := client.NewSession()
	if err != nil {
		return err
	}
	if version := os.Getenv("GIT_PROTOCOL"); version != "" {
		_ = session.Setenv("GIT_PROTOCOL", version) // a server that declines speaks the old protocol
	}
	session.Stdout, session.Stderr = os.Stdout, os.Stderr
	// With Session.Stdin, a server that gives up would not end the session while git waits for it.
	input, err := session.StdinPipe()
	if err != nil {
		return err
	}
	if err := session.Start(call.command); err != nil {
		return err
	}
	go func() {
		defer input.Close()
		_, _ = io.Copy(input, os.Stdin) // Wait reports a broken connection
	}()
	return session.Wait()
}

func (a Access) connect(call sshCall) (*ssh.Client, error) {
	address := call.server.address()
	key, err := a.privateKey()
	if err != nil {
		return nil, err
	}
	verify, algorithms, err := a.knownHost(address)
	if err != nil {
		return nil, err
	}
	conn, err := net.DialTimeout("tcp", address, connectLimit)
	if err != nil {
		return nil, err
	}
	defer time.AfterFunc(connectLimit, func() { _ = conn.Close() }).Stop()
	secured, channels, requests, err := ssh.NewClientConn(conn, address, &ssh.ClientConfig{
		User:              call.user,
		Auth:              []ssh.AuthMethod{ssh.PublicKeys(key)},
		HostKeyCallback:   verify,
		HostKeyAlgorithms: algorithms,
	})
	if _, mismatch := errors.AsType[*knownhosts.KeyError](err); mismatch {
		return nil, fmt.Errorf("the host key of %s is not the one in the git Secret's known_hosts", address)
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", address, err)
	}
	return ssh.NewClient(secured, channels, requests), nil
}

func (a Access) privateKey() (ssh.Signer, error) {
	text, err := a.read(identityKeys...)
	if text == "" {
		return nil, cmp.Or(err, errors.New("the git Secret has neither the key ssh-privatekey nor identity"))
	}
	key, err := ssh.ParsePrivateKey([]byte(text))
	if err != nil {
		return nil, fmt.Errorf("the private key in the git Secret cannot be used: %w", err)
	}
	return key, nil
}

// knownHost returns the check of a server's key, and the algorithms that ask the server for a key
// of a kind that is on record.
func (a Access) knownHost(address string) (ssh.HostKeyCallback, []string, error) {
	const file, advice = "known_hosts", "add the server's key, which ssh-keyscan prints"
	text, err := a.read(file)
	if text == "" {
		return nil, nil, cmp.Or(err, errors.New("SSH requires the key known_hosts in the git Secret; "+advice))
	}
	verify, err := knownhosts.New(filepath.Join(a.Secret, file))
	if err != nil {
		return nil, nil, err
	}
	if strings.Contains(text, "@cert-authority") {
		return verify, nil, nil // the default algorithms put certificates first
	}
	// Checking a key that nobody has gives an error that lists the known keys.
	nobody, _ := ssh.NewPublicKey(make(ed25519.PublicKey, ed25519.PublicKeySize))
	refusal, ok := errors.AsType[*knownhosts.KeyError](verify(address, &net.TCPAddr{}, nobody))
	if !ok || len(refusal.Want) == 0 {
		return nil, nil, fmt.Errorf("known_hosts in the git Secret has no entry for %s; %s", knownhosts.Normalize(address), advice)
	}
	var algorithms []string
	for _, known := range refusal.Want {
		if known.Key.Type() == ssh.KeyAlgoRSA {
			algorithms = append(algorithms, ssh.KeyAlgoRSASHA512, ssh.KeyAlgoRSASHA256)
		} else {
			algorithms = append(algorithms, known.Key.Type())
		}
	}
	return verify, algorithms, nil
}
