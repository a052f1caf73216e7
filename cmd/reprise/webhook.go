package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"time"

	_ "golang.org/x/crypto/x509roots/fallback" // the runner's own image has no CA bundle

	"github.com/reprise-dev/reprise/internal/protocol"
	"github.com/reprise-dev/reprise/internal/runner/control"
	"github.com/reprise-dev/reprise/internal/runner/webhook"
)

const webhookLimit = 30 * time.Second

func sendWebhook(args []string) error {
	if err := noArguments(args); err != nil {
		return err
	}
	request, err := webhookRequest()
	if err != nil {
		return err
	}
	status, err := webhook.Send(context.Background(), request, webhookLimit)
	if refused, ok := errors.AsType[*webhook.StatusError](err); ok && !refused.RetryAt.IsZero() {
		wait := protocol.PauseRequest{Message: refused.Error(), Until: refused.RetryAt}
		return errors.Join(err, control.Send(control.Request{Pause: &wait}))
	} else if err != nil {
		return err
	}
	_, err = fmt.Println("the receiver answered", status)
	return err
}

func webhookRequest() (webhook.Request, error) {
	path, pathErr := readInput(protocol.InputPath)
	body, bodyErr := readInput(protocol.InputBody)
	request := webhook.Request{
		Method:         os.Getenv(protocol.WebhookMethod),
		URL:            os.Getenv(protocol.WebhookURL),
		Path:           string(path),
		IdempotencyKey: os.Getenv(protocol.IdempotencyKeyVariable),
		Body:           body,
	}
	for {
		number := strconv.Itoa(len(request.Headers))
		line, ok := os.LookupEnv(protocol.WebhookHeader + number)
		if !ok {
			return request, cmp.Or(pathErr, bodyErr)
		}
		request.Headers = append(request.Headers, webhook.Header{Line: line, Secret: os.Getenv(protocol.WebhookSecret + number)})
	}
}

// readInput returns nothing for an input that is absent. It reads the file, because a large input has no variable.
func readInput(name string) ([]byte, error) {
	dir := os.Getenv(protocol.InputsVariable)
	if dir == "" {
		return nil, errors.New("this command works only inside a step: REPRISE_INPUTS is not set")
	}
	data, err := os.ReadFile(filepath.Join(dir, name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}
