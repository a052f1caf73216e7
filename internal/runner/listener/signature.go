package listener

import (
	"bytes"
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"net/http"
	"net/url"
	"strings"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// sender says where one kind of sender puts what.
type sender struct {
	signatureHeader string
	// verify reports whether the header's value proves that the sender knows the secret.
	verify func(signature string, secret, body []byte) bool
	// deliveryHeader, if there is one, tells apart two deliveries that have the same body.
	deliveryHeader string
	eventHeader    string
}

func senderOf(config protocol.ListenerConfig) sender {
	switch config.Sender {
	case protocol.SenderGitHub:
		// X-GitHub-Delivery is not signed, so with it one recorded request could start any number of runs.
		return sender{signatureHeader: "X-Hub-Signature-256", verify: isHMAC, eventHeader: "X-GitHub-Event"}
	case protocol.SenderGitLab:
		return sender{signatureHeader: "X-Gitlab-Token", verify: isToken, deliveryHeader: "Idempotency-Key", eventHeader: "X-Gitlab-Event"}
	default:
		return sender{signatureHeader: cmp.Or(config.SignatureHeader, "X-Signature-256"), verify: isHMAC, deliveryHeader: config.DeliveryHeader}
	}
}

// isHMAC takes the body's HMAC-SHA256 in hexadecimal or base64, with or without sha256= before it.
func isHMAC(signature string, secret, body []byte) bool {
	signature = strings.TrimPrefix(signature, "sha256=")
	given, err := hex.DecodeString(signature)
	if err != nil {
		given, err = base64.StdEncoding.DecodeString(signature)
	}
	mac := hmac.New(sha256.New, secret)
	mac.Write(body)
	return err == nil && hmac.Equal(given, mac.Sum(nil))
}

// isToken compares digests, so that the time it takes does not tell the secret's length.
func isToken(token string, secret, _ []byte) bool {
	given, wanted := sha256.Sum256([]byte(token)), sha256.Sum256(secret)
	return hmac.Equal(given[:], wanted[:])
}

// delivery returns what to pass on of a request whose signature is right.
func (s sender) delivery(header http.Header, body []byte) protocol.Delivery {
	name, id := header.Get(s.eventHeader), content.Sum(body)
	if key := header.Get(s.deliveryHeader); key != "" {
		id = content.Sum([]byte(string(id) + key))
	}
	// By default GitHub sends its JSON as a field of a form. No JSON text starts like this.
	if field, isForm := bytes.CutPrefix(body, []byte("payload=")); isForm {
		if text, err := url.QueryUnescape(string(field)); err == nil {
			body = []byte(text)
		}
	}
	return protocol.Delivery{ID: id, Name: strings.ToValidUTF8(name[:min(len(name), protocol.MaxEventName)], ""), Body: body}
}
