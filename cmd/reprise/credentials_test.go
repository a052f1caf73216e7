package main

import (
	"encoding/pem"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/reprise-dev/reprise/internal/protocol"
	"github.com/reprise-dev/reprise/test/gitserver"
)

// strangerID is a user whom the machine does not list, as in a pod with runAsUser.
const strangerID = 54321

// asStranger takes root's rights from a runner, if the tests have them.
func asStranger(p *pod) {
	if os.Geteuid() == 0 {
		p.user = &syscall.Credential{Uid: strangerID, Gid: strangerID}
		must(p.t, os.Chmod(filepath.Dir(p.outside), 0o755))
		must(p.t, os.Chmod(p.outside, 0o777))
	}
}

func TestGitTokenIsCopiedNowhere(t *testing.T) {
	f := startForge(t, asStranger, withEnv("GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=credential.helper", "GIT_CONFIG_VALUE_0=store"))
	f.checkout()
	equal(t, "log", f.step(`
		commit a a; git push -q origin HEAD; git config credential.helper
		env > "$TMPDIR/variables"; grep -rlFf "$OUTSIDE/secret/token" . "$HOME" "$TMPDIR" || cat "$OUTSIDE/secret/token"`), "store\n***")
	equal(t, "head", f.actualHead(), f.step("git rev-parse HEAD"))
}

func TestGitWithoutASecret(t *testing.T) {
	assignment := script(`test "$(git config --get-all safe.directory | grep -cxF "$PWD")" = 1; ! git config --get-regexp '^credential\..*helper'`)
	assignment.Git = &protocol.Git{URL: "https://git.example/app.git"}
	equal(t, "log", startPod(t, withEnv(noSystemConfig)).succeed(assignment).LogTail, "")
}

func TestGitTokenGoesToNoOtherServer(t *testing.T) {
	f := startForge(t)
	var asked, told atomic.Bool
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		asked.Store(true)
		told.CompareAndSwap(false, r.Header.Get("Authorization") != "")
		gitserver.Handler(f.outside, "another token").ServeHTTP(w, r)
	}))
	defer other.Close()
	f.outsider(`
		git config -f .gitmodules submodule.lib.path lib; git config -f .gitmodules submodule.lib.url ` + other.URL + `/app.git
		git update-index --add --cacheinfo "160000,$(git rev-parse HEAD),lib"; git add .gitmodules; git commit -qm lib; git push -q origin main`)
	f.spec.Submodules = true
	f.fails(f.helper(protocol.GitCheckout, nil), 1, "submodules could not be updated")

	moved := httptest.NewServer(http.RedirectHandler(other.URL+"/app.git/info/refs?service=git-upload-pack", http.StatusFound))
	defer moved.Close()
	f.spec.URL = moved.URL + "/app.git"
	f.fails(f.helper(protocol.GitCheckout, nil), 1, "prompts disabled")
	equal(t, "asked and told", []bool{asked.Load(), told.Load()}, []bool{true, false})
}

func TestGitOverHTTPS(t *testing.T) {
	f := startForge(t)
	var username atomic.Value
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		name, _, _ := r.BasicAuth()
		username.Store(name)
		gitserver.Handler(f.outside, "the-password").ServeHTTP(w, r)
	}))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	f.spec = protocol.Git{URL: server.URL + "/app.git", Branch: "robot/work"}
	f.outsider("cd ../secret; rm token; echo robot > username; echo the-password > password")
	f.fails(f.helper(protocol.GitCheckout, nil), 1, "certificate")

	f.write("secret/ca.crt", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})))
	f.checkout()
	equal(t, "log", f.step("git push -q origin HEAD; git branch --show-current"), "robot/work")
	equal(t, "username", username.Load(), "robot")
}

// serveSSH answers on a loopback port with an unprivileged OpenSSH, and returns the port and the account.
func (f *forge) serveSSH() (port, account string) {
	const sshd = "/usr/sbin/sshd"
	if _, err := os.Stat(sshd); err != nil {
		f.t.Skip("there is no sshd; install openssh-server")
	}
	me, err := user.Current()
	must(f.t, err)
	account = me.Username
	f.outsider(`mkdir ../ssh; cd ../ssh
		for key in ed25519:host ecdsa:other-host ed25519:client; do ssh-keygen -q -N '' -t ${key%:*} -f ${key#*:}; done
		printf '%s\n' "HostKey $PWD/host" "HostKey $PWD/other-host" "AuthorizedKeysFile $PWD/client.pub" 'StrictModes no' 'PasswordAuthentication no' > config`)
	dir := filepath.Join(f.outside, "ssh")
	var env []string
	if f.user != nil { // sshd lets in only a listed user, so the stranger gets a list of its own
		wrappers, _ := filepath.Glob("/usr/lib/*/libnss_wrapper.so")
		if len(wrappers) == 0 {
			f.t.Skip("root cannot run sshd as another user without libnss-wrapper")
		}
		id := strconv.Itoa(strangerID)
		f.write("ssh/passwd", "git:*:"+id+":"+id+"::"+dir+":/bin/sh\n")
		f.write("ssh/group", "git:x:"+id+":\n")
		f.outsider("chown -R " + id + " ../ssh ../app.git")
		account, env = "git", []string{"LD_PRELOAD=" + wrappers[0], "NSS_WRAPPER_PASSWD=" + dir + "/passwd", "NSS_WRAPPER_GROUP=" + dir + "/group"}
	}

	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	must(f.t, err)
	f.t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for conn, err := listener.AcceptTCP(); err == nil; conn, err = listener.AcceptTCP() {
			socket, _ := conn.File()
			command := exec.Command(sshd, "-i", "-f", dir+"/config")
			command.Stdin, command.Stdout, command.Env = socket, socket, env
			command.SysProcAttr = &syscall.SysProcAttr{Credential: f.user}
			_ = command.Run() // the client reports a failure
			_, _ = socket.Close(), conn.Close()
		}
	}()
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port), account
}

func TestGitOverSSH(t *testing.T) {
	f := startForge(t, asStranger)
	port, account := f.serveSSH()
	f.spec.URL = "ssh://" + account + "@127.0.0.1:" + port + f.outside + "/app.git"
	checkout, host := f.helper(protocol.GitCheckout, nil), "[127.0.0.1]:"+port+" "

	f.fails(checkout, 1, "neither the key ssh-privatekey nor identity")
	f.write("secret/identity", f.read("ssh/other-host"))
	f.fails(checkout, 1, "SSH requires the key known_hosts")
	f.write("secret/known_hosts", "git.example "+f.read("ssh/host.pub"))
	f.fails(checkout, 1, "has no entry for [127.0.0.1]:"+port)
	f.write("secret/known_hosts", host+f.read("ssh/client.pub"))
	f.fails(checkout, 1, "is not the one in")
	f.write("secret/known_hosts", host+f.read("ssh/host.pub"))
	f.fails(checkout, 1, "unable to authenticate")

	f.write("secret/ssh-privatekey", strings.TrimSpace(f.read("ssh/client")))
	f.checkout()
	pushed := f.step("commit a a; git push -q origin HEAD; git rev-parse HEAD")
	report := f.succeed(f.head())
	equal(t, "head and own", []string{report.Stdout, report.Outputs[protocol.OutputOwn].Text}, []string{pushed, "true"})
	contains(t, f.succeed(f.helper(protocol.GitPurge, nil)).LogTail, "is deleted")

	contains(t, f.step(`
		printf '#!/bin/sh\necho "ssh of the image: $*" >&2\n' > "$TMPDIR/ssh"; chmod +x "$TMPDIR/ssh"
		PATH=$TMPDIR:$PATH git ls-remote git@git.example:app.git || :`), "ssh of the image:")
	f.spec.URL += "-absent"
	f.fails(checkout, 1, "does not appear to be a git repository")
}
