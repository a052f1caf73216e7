package embedded

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/internal/protocol"
)

// environment resolves a container's variables. Its errors read like the kubelet's.
func (s *sandbox) environment(ctx context.Context, container corev1.Container) (map[string]string, error) {
	env := map[string]string{}
	for _, from := range container.EnvFrom {
		var origin source
		if ref := from.SecretRef; ref != nil {
			origin = source{secretKind, ref.Name, ref.Optional}
		} else if ref := from.ConfigMapRef; ref != nil {
			origin = source{configMapKind, ref.Name, ref.Optional}
		}
		data, err := s.read(ctx, origin)
		if err != nil {
			return nil, err
		}
		for key, value := range data {
			env[from.Prefix+key] = string(value)
		}
	}
	for _, variable := range container.Env {
		var err error
		switch from := variable.ValueFrom; {
		case from == nil:
			env[variable.Name] = protocol.Expand(variable.Value, env)
		case from.SecretKeyRef != nil:
			ref := from.SecretKeyRef
			err = s.setFromKey(ctx, env, variable.Name, source{secretKind, ref.Name, ref.Optional}, ref.Key)
		case from.ConfigMapKeyRef != nil:
			ref := from.ConfigMapKeyRef
			err = s.setFromKey(ctx, env, variable.Name, source{configMapKind, ref.Name, ref.Optional}, ref.Key)
		default:
			env[variable.Name], err = s.field(from.FieldRef)
		}
		if err != nil {
			return nil, err
		}
	}
	return env, nil
}

func (s *sandbox) setFromKey(ctx context.Context, env map[string]string, name string, origin source, key string) error {
	data, err := s.read(ctx, origin)
	if err != nil {
		return err
	}
	if value, ok := data[key]; ok {
		env[name] = string(value)
	} else if !origin.isOptional() {
		return fmt.Errorf("couldn't find key %s in %s %s/%s", key, origin.kind, s.pod.Namespace, origin.name)
	}
	return nil
}

var subscript = regexp.MustCompile(`^metadata\.(labels|annotations)\['(.*)'\]$`)

// field reads the downward API.
func (s *sandbox) field(ref *corev1.ObjectFieldSelector) (string, error) {
	if ref == nil {
		return "", errors.New("the embedded node takes values only from Secrets, ConfigMaps and the pod's fields")
	}
	if match := subscript.FindStringSubmatch(ref.FieldPath); match != nil {
		return map[string]map[string]string{"labels": s.pod.Labels, "annotations": s.pod.Annotations}[match[1]][match[2]], nil
	}
	switch ref.FieldPath {
	case "metadata.name":
		return s.pod.Name, nil
	case "metadata.namespace":
		return s.pod.Namespace, nil
	case "metadata.uid":
		return string(s.pod.UID), nil
	case "spec.nodeName":
		return NodeName, nil
	case "spec.serviceAccountName":
		return s.pod.Spec.ServiceAccountName, nil
	case "status.podIP", "status.podIPs", "status.hostIP", "status.hostIPs":
		return nodeIP, nil
	}
	return "", fmt.Errorf("the embedded node does not know the field %s", ref.FieldPath)
}

type sourceKind string

const (
	secretKind    sourceKind = "Secret"
	configMapKind sourceKind = "ConfigMap"
)

// source names a Secret or a ConfigMap in the pod's namespace.
type source struct {
	kind     sourceKind
	name     string
	optional *bool
}

func (o source) isOptional() bool { return ptr.Deref(o.optional, false) }

// read returns a source's data, which is empty if an optional source is missing.
func (s *sandbox) read(ctx context.Context, origin source) (map[string][]byte, error) {
	key := client.ObjectKey{Namespace: s.pod.Namespace, Name: origin.name}
	data := map[string][]byte{}
	var err error
	if origin.kind == secretKind {
		var secret corev1.Secret
		err = s.client.Get(ctx, key, &secret)
		maps.Copy(data, secret.Data)
	} else {
		var configMap corev1.ConfigMap
		err = s.client.Get(ctx, key, &configMap)
		maps.Copy(data, configMap.BinaryData)
		for name, value := range configMap.Data {
			data[name] = []byte(value)
		}
	}
	switch {
	case !apierrors.IsNotFound(err):
		return data, err
	case origin.isOptional():
		return data, nil
	default:
		return nil, fmt.Errorf("%s %q not found", strings.ToLower(string(origin.kind)), origin.name)
	}
}
