package gateway

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"sync"
	"time"
)

// peekedConn is a connection whose first bytes are read again. It is closed when a context ends.
type peekedConn struct {
	net.Conn
	reader io.Reader
	unhook func() bool
}

func (c *peekedConn) Read(into []byte) (int, error) { return c.reader.Read(into) }

func (c *peekedConn) Close() error {
	c.unhook()
	return c.Conn.Close()
}

// muteConn sends nothing to its peer.
type muteConn struct{ *peekedConn }

func (muteConn) Write([]byte) (int, error) { return 0, errors.ErrUnsupported }

// peekServerName returns the name that a TLS client asks for, or "", and the connection as if nothing had been read of it.
func peekServerName(ctx context.Context, connection net.Conn) (_ net.Conn, name string) {
	var hello bytes.Buffer
	peeked := &peekedConn{Conn: connection, reader: io.TeeReader(connection, &hello), unhook: context.AfterFunc(ctx, func() { _ = connection.Close() })}
	_ = connection.SetReadDeadline(time.Now().Add(helloTimeout))
	_ = tls.Server(muteConn{peeked}, &tls.Config{MinVersion: tls.VersionTLS13, GetConfigForClient: func(info *tls.ClientHelloInfo) (*tls.Config, error) {
		name = info.ServerName
		return nil, errors.ErrUnsupported // the handshake is for whoever gets the connection
	}}).HandshakeContext(context.WithoutCancel(ctx))
	_ = connection.SetReadDeadline(time.Time{})
	peeked.reader = io.MultiReader(&hello, connection)
	return peeked, name
}

// handedListener accepts the connections that it is handed.
type handedListener struct {
	address     net.Addr
	connections chan net.Conn
	closed      chan struct{}
	close       func()
}

func newHandedListener(address net.Addr) *handedListener {
	closed := make(chan struct{})
	return &handedListener{address: address, connections: make(chan net.Conn), closed: closed, close: sync.OnceFunc(func() { close(closed) })}
}

func (l *handedListener) hand(connection net.Conn) {
	select {
	case l.connections <- connection:
	case <-l.closed:
		_ = connection.Close()
	}
}

func (l *handedListener) Accept() (net.Conn, error) {
	select {
	case connection := <-l.connections:
		return connection, nil
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

func (l *handedListener) Addr() net.Addr { return l.address }

func (l *handedListener) Close() error {
	l.close()
	return nil
}
