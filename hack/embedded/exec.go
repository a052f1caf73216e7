package embedded

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/creack/pty"
	"k8s.io/client-go/util/cert"
	"k8s.io/cri-streaming/pkg/streaming/remotecommand"
	utilexec "k8s.io/utils/exec"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const (
	// These are the kubelet's.
	streamIdleTimeout     = 4 * time.Hour
	streamCreationTimeout = 30 * time.Second
	// drainLimit is how long output is still read after a command's end, from processes that it left behind.
	drainLimit = time.Second
)

// serveExec answers kubectl exec as a kubelet does, and returns its port. Commands run with this process's
// rights, so it takes requests only from the API server, which shows the certificate in callerFile.
func (n *node) serveExec(ctx context.Context, callerFile string) (int32, error) {
	callers, err := cert.NewPool(callerFile)
	if err != nil {
		return 0, err
	}
	config, err := serverTLS(callers)
	if err != nil {
		return 0, err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort(nodeIP, "0"))
	if err != nil {
		return 0, err
	}
	routes := http.NewServeMux()
	routes.HandleFunc("/exec/{namespace}/{pod}/{container}", func(w http.ResponseWriter, r *http.Request) {
		options, err := remotecommand.NewOptions(r)
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		remotecommand.ServeExec(w, r, executor{n, r.PathValue("namespace")}, r.PathValue("pod"), "", r.PathValue("container"), r.URL.Query()["command"],
			options, streamIdleTimeout, streamCreationTimeout, remotecommand.SupportedStreamingProtocols)
	})
	server := &http.Server{Handler: routes, ReadHeaderTimeout: streamCreationTimeout}
	context.AfterFunc(n.life, func() { _ = server.Close() })
	go func() { _ = server.Serve(tls.NewListener(listener, config)) }() // it ends when it is closed
	return int32(listener.Addr().(*net.TCPAddr).Port), nil              //nolint:forcetypeassert // it listens on TCP
}

func serverTLS(callers *x509.CertPool) (*tls.Config, error) {
	certPEM, keyPEM, err := cert.GenerateSelfSignedCertKey(nodeIP, nil, nil)
	if err != nil {
		return nil, err
	}
	own, err := tls.X509KeyPair(certPEM, keyPEM)
	return &tls.Config{Certificates: []tls.Certificate{own}, ClientAuth: tls.RequireAndVerifyClientCert, ClientCAs: callers}, err
}

// executor runs commands in the pods of one namespace.
type executor struct {
	node      *node
	namespace string
}

// ExecInContainer runs a command with the environment of a pod's main container. The container's end is the command's too.
func (e executor) ExecInContainer(_ context.Context, pod, _, container string, args []string,
	in io.Reader, out, errOut io.WriteCloser, tty bool, resize <-chan remotecommand.TerminalSize, _ time.Duration,
) error {
	e.node.mu.Lock()
	w := e.node.workers[client.ObjectKey{Namespace: e.namespace, Name: pod}]
	e.node.mu.Unlock()
	var main *process
	if w != nil {
		main = w.main.Load()
	}
	if main == nil || main.exited() || main.command.container != container || len(args) == 0 {
		return fmt.Errorf("the embedded node runs commands only in the main container of a running pod, and %s/%s is none", pod, container)
	}
	if program, mounted := main.command.files.mountedPath(args[0]); mounted && strings.HasPrefix(args[0], "/") {
		args[0] = program
	}
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Env, cmd.Dir = slices.Clone(main.command.env), main.command.dir
	var err error
	if tty {
		err = runInTerminal(cmd, in, out, resize)
	} else {
		err = runWithPipes(cmd, in, out, errOut)
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return utilexec.CodeExitError{Err: err, Code: int(exitCode(exit.ProcessState))}
	}
	return err
}

func runWithPipes(cmd *exec.Cmd, in io.Reader, out, errOut io.Writer) error {
	cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = out, errOut, &syscall.SysProcAttr{Setsid: true}
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	go func() {
		if in != nil {
			_, _ = io.Copy(stdin, in) // the command need not read it all
		}
		_ = stdin.Close()
	}()
	return cmd.Run()
}

func runInTerminal(cmd *exec.Cmd, in io.Reader, out io.Writer, resize <-chan remotecommand.TerminalSize) error {
	cmd.Env = append(cmd.Env, "TERM=xterm")
	terminal, err := pty.Start(cmd)
	if err != nil {
		return err
	}
	defer terminal.Close()
	go func() {
		for size := range resize {
			_ = pty.Setsize(terminal, &pty.Winsize{Rows: size.Height, Cols: size.Width}) // it may be closed
		}
	}()
	if in != nil {
		go func() { _, _ = io.Copy(terminal, in) }()
	}
	drained := make(chan struct{})
	go func() {
		defer close(drained)
		_, _ = io.Copy(out, terminal) // a terminal ends with an error
	}()
	err = cmd.Wait()
	select {
	case <-drained:
	case <-time.After(drainLimit):
	}
	return err
}
