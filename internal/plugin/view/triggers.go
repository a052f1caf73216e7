package view

import (
	"context"

	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/api/v1alpha1"
)

// Trigger is a RunTrigger in a list.
type Trigger struct {
	Name     string             `json:"name"`
	Schedule *v1alpha1.Schedule `json:"schedule,omitempty"`
	// Sender is that of its webhook, if it has one.
	Sender string `json:"sender,omitempty"`
	// Message says why it is not ready, if it is not.
	Message string `json:"message,omitempty"`
	v1alpha1.TriggerStatus
}

// Triggers returns those of a namespace.
func (s Source) Triggers(ctx context.Context, namespace string) ([]Trigger, error) {
	var list v1alpha1.RunTriggerList
	err := s.API.List(ctx, &list, client.InNamespace(namespace))
	triggers := make([]Trigger, len(list.Items))
	for i, object := range list.Items {
		triggers[i] = Trigger{Name: object.Name, Schedule: object.Spec.Schedule, TriggerStatus: object.Status}
		if object.Spec.Webhook != nil {
			triggers[i].Sender = object.Spec.Webhook.Sender
		}
		if meta.IsStatusConditionFalse(object.Status.Conditions, v1alpha1.ConditionReady) {
			triggers[i].Message = meta.FindStatusCondition(object.Status.Conditions, v1alpha1.ConditionReady).Message
		}
	}
	return triggers, err
}
