// Package listener is the server that takes a trigger's webhooks. It runs in the trigger's namespace, so that it and
// not the manager reads the secret. It checks each signature and passes the body to the gateway without parsing it.
package listener

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"time"

	"golang.org/x/sync/semaphore"
	"golang.org/x/time/rate"

	"github.com/reprise-dev/reprise/internal/protocol"
)

const (
	// Rate is how many signed deliveries are taken each second.
	Rate = 5
	// Burst is how many are taken at once.
	Burst = 100
	// readLimit is how long a sender may take over its request.
	readLimit     = 10 * time.Second
	maxHeaderSize = 16 << 10
)

// Gateway is where deliveries go.
type Gateway interface {
	// Deliver repeats its request until it has a final answer or the context ends.
	Deliver(context.Context, protocol.Delivery) (protocol.Receipt, error)
}

// Listener is the http.Handler of one trigger.
type Listener struct {
	secretFile string
	sender     sender
	gateway    Gateway
	log        *log.Logger

	room room
	// turn keeps deliveries in order while they wait for the gateway. Otherwise an older push could supersede a newer one.
	turn *semaphore.Weighted
	// signed counts only the deliveries whose signature is right, so that strangers cannot use up the sender's rate.
	signed *rate.Limiter
	// refusals keeps strangers from filling the log.
	refusals *rate.Limiter
}

// New returns a Listener.
func New(config protocol.ListenerConfig, gateway Gateway, logger *log.Logger) *Listener {
	return &Listener{
		secretFile: config.SecretFile, sender: senderOf(config), gateway: gateway, log: logger,
		turn: semaphore.NewWeighted(1), signed: rate.NewLimiter(Rate, Burst), refusals: rate.NewLimiter(1, 20),
	}
}

// Serve serves until the context ends, and then finishes the deliveries that it has taken.
func (l *Listener) Serve(ctx context.Context, socket net.Listener) error {
	server := &http.Server{
		Handler: l, ErrorLog: l.log, MaxHeaderBytes: maxHeaderSize,
		ReadTimeout: readLimit, WriteTimeout: 2*readLimit + protocol.DeliveryPatience, IdleTimeout: time.Minute,
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(socket) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
		return server.Shutdown(context.WithoutCancel(ctx))
	}
}

// refusal is why a request is not passed on, or has had no answer.
type refusal struct {
	status int
	error
}

func refuse(status int, format string, args ...any) *refusal {
	return &refusal{status, fmt.Errorf(format, args...)}
}

// ServeHTTP takes a delivery at any path, so that an Ingress need not rewrite it.
func (l *Listener) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method == http.MethodGet && r.URL.Path == protocol.ListenerReadyPath {
		if _, refused := l.secret(); refused != nil {
			l.sendRefusal(w, refused)
		}
		return
	}
	receipt, refused := l.take(w, r)
	if refused != nil {
		l.sendRefusal(w, refused)
		return
	}
	l.log.Printf("%s: %s", receipt.Outcome, receipt.Message)
	w.Header().Set("Content-Type", "application/json")
	switch receipt.Outcome {
	case protocol.ReceiptCreated:
		w.WriteHeader(http.StatusCreated)
	case protocol.ReceiptFailed:
		w.WriteHeader(http.StatusUnprocessableEntity)
	}
	_ = json.NewEncoder(w).Encode(receipt) // the sender may have hung up
}

func (l *Listener) sendRefusal(w http.ResponseWriter, refused *refusal) {
	if l.refusals.Allow() {
		l.log.Printf("Answered %d: %v", refused.status, refused.error)
	}
	switch refused.status {
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		w.Header().Set("Retry-After", "5")
	case http.StatusMethodNotAllowed:
		w.Header().Set("Allow", http.MethodPost)
	}
	http.Error(w, refused.Error(), refused.status)
}

var (
	errTooLarge = refuse(http.StatusRequestEntityTooLarge, "the body has more than %d MiB", protocol.MaxDeliverySize>>20)
	errNoRoom   = refuse(http.StatusTooManyRequests, "too many deliveries are under way")
)

func (l *Listener) take(w http.ResponseWriter, r *http.Request) (receipt protocol.Receipt, _ *refusal) {
	signature := r.Header.Get(l.sender.signatureHeader)
	switch {
	case r.Method != http.MethodPost:
		return receipt, refuse(http.StatusMethodNotAllowed, "a delivery is a POST")
	case signature == "":
		return receipt, refuse(http.StatusUnauthorized, "the header %s is missing; give the sender the trigger's secret", l.sender.signatureHeader)
	case r.ContentLength > protocol.MaxDeliverySize:
		return receipt, errTooLarge
	}
	arriving := l.room.enter(http.MaxBytesReader(nil, r.Body, protocol.MaxDeliverySize), func() {
		_ = http.NewResponseController(w).SetReadDeadline(time.Now()) // if this fails, readLimit ends the read
	})
	defer arriving.leave()
	body, refused := l.readSigned(arriving, signature)
	if refused != nil {
		return receipt, refused
	}
	if !l.signed.Allow() {
		return receipt, refuse(http.StatusTooManyRequests, "the trigger takes %d deliveries a second", Rate)
	}
	receipt, err := l.passOn(r.Context(), l.sender.delivery(r.Header, body))
	if err != nil {
		return receipt, refuse(http.StatusServiceUnavailable, "the manager did not confirm this delivery, so send it again; the trigger's status may say why: %w", err)
	}
	return receipt, nil
}

// passOn goes on after the sender has hung up. GitHub waits 10 s and never tries again, and a manager may take longer to restart.
func (l *Listener) passOn(ctx context.Context, delivery protocol.Delivery) (protocol.Receipt, error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), protocol.DeliveryPatience)
	defer cancel()
	if err := l.turn.Acquire(ctx, 1); err != nil {
		return protocol.Receipt{}, err
	}
	defer l.turn.Release(1)
	return l.gateway.Deliver(ctx, delivery)
}

// readSigned returns the request's body if its signature is right.
func (l *Listener) readSigned(arriving *arrival, signature string) ([]byte, *refusal) {
	secret, refused := l.secret()
	if refused != nil {
		return nil, refused
	}
	body, err := io.ReadAll(arriving)
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return nil, errTooLarge
	} else if errors.Is(err, errNoRoom) {
		return nil, errNoRoom
	} else if err != nil {
		return nil, refuse(http.StatusBadRequest, "the body did not arrive whole within %v", readLimit)
	}
	if !l.sender.verify(signature, secret, body) {
		return nil, refuse(http.StatusUnauthorized, "the header %s does not match the trigger's secret", l.sender.signatureHeader)
	}
	if !arriving.keep() {
		return nil, errNoRoom
	}
	return body, nil
}

// secret reads the file for each request, so that a changed Secret needs no restart. A line's end is no part of it.
func (l *Listener) secret() ([]byte, *refusal) {
	secret, err := os.ReadFile(l.secretFile)
	if secret = bytes.TrimRight(secret, "\r\n"); err != nil || len(secret) == 0 {
		return nil, refuse(http.StatusServiceUnavailable, "the trigger's secret is missing or empty")
	}
	return secret, nil
}
