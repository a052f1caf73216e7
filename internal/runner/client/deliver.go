package client

import (
	"context"
	"encoding/json"

	"github.com/reprise-dev/reprise/internal/protocol"
)

// Deliver is for a trigger's listener. It returns once the delivery has a run, or is known to get none.
func (c *Client) Deliver(ctx context.Context, delivery protocol.Delivery) (receipt protocol.Receipt, _ error) {
	answer, err := c.post(ctx, protocol.RouteDeliver, delivery)
	if err != nil {
		return receipt, err
	}
	err = json.Unmarshal(answer, &receipt)
	return receipt, err
}
