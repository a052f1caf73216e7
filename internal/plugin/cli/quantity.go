package cli

import "k8s.io/apimachinery/pkg/api/resource"

// optionalQuantity is a flag whose quantity stays nil unless the flag is given.
type optionalQuantity struct{ value **resource.Quantity }

func (q optionalQuantity) String() string {
	if q.value == nil || *q.value == nil {
		return ""
	}
	return (*q.value).String()
}

func (optionalQuantity) Type() string { return "quantity" }

func (q optionalQuantity) Set(text string) error {
	quantity, err := resource.ParseQuantity(text)
	*q.value = &quantity
	return err
}
