package protocol

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/reprise-dev/reprise/internal/core/content"
)

// RouteDeliver takes a Delivery from a trigger's listener, and answers with a Receipt once its run exists or
// is known to be unwanted.
const RouteDeliver = "POST /v1/deliveries"

// The senders of webhooks.
const (
	SenderGitHub = "GitHub"
	SenderGitLab = "GitLab"
	SenderHMAC   = "HMAC"
)

const (
	// MaxDeliverySize is the size of the largest body of a webhook.
	MaxDeliverySize = 2 << 20
	// MaxDeliveryValues bounds the JSON values in a body, each of which costs the manager many times its text.
	MaxDeliveryValues = 100_000
	// MaxEventName is the length of the longest name that a sender may give to an event.
	MaxEventName = 128
	// DeliveryPatience is how long a listener tries to pass a delivery on.
	DeliveryPatience = time.Minute

	// ListenerReadyPath answers a GET with 200 while the listener has its secret.
	ListenerReadyPath = "/readyz"
	// ListeningMessage is what a listener writes to its log before its address.
	ListeningMessage = "Listening on "
)

// ListenerConfig is what a pod tells the listener of a webhook.
type ListenerConfig struct {
	Address string `json:"address"`
	Sender  string `json:"sender"`
	// SecretFile holds the secret that the sender has too. The kubelet keeps it current.
	SecretFile string `json:"secretFile"`
	// SignatureHeader and DeliveryHeader are for SenderHMAC, and may be empty.
	SignatureHeader string `json:"signatureHeader,omitempty"`
	DeliveryHeader  string `json:"deliveryHeader,omitempty"`
}

// Delivery is a request to a webhook whose signature was right.
type Delivery struct {
	// ID is the same each time that the sender repeats the delivery.
	ID content.Digest `json:"id"`
	// Name is the sender's name for the event, such as pull_request. No signature covers it.
	Name string `json:"name,omitempty"`
	Body []byte `json:"body"`
}

func (d *Delivery) validate() error {
	if !d.ID.Valid() {
		return errors.New("the delivery has a malformed id")
	}
	return cmp.Or(atMost(MaxEventName, len(d.Name), "bytes of an event's name"), atMost(MaxDeliverySize, len(d.Body), "bytes of a body"))
}

// Decode returns the body as a JSON value.
func (d Delivery) Decode() (any, error) {
	if err := atMost(MaxDeliveryValues, countValues(d.Body), "JSON values"); err != nil && json.Valid(d.Body) {
		return nil, err
	}
	value, err := DecodeJSON(d.Body)
	if err != nil {
		return nil, fmt.Errorf("the body is %w", err)
	}
	return value, nil
}

// Receipt says what became of a delivery. The listener passes it on to the sender.
type Receipt struct {
	// Outcome is as in a trigger's status.events.
	Outcome string `json:"outcome"`
	Run     string `json:"run,omitempty"`
	Message string `json:"message"`
}

// The outcomes for which a sender gets another HTTP status than 200.
const (
	ReceiptCreated = "Created"
	ReceiptFailed  = "Failed"
)
