package pods

import (
	"cmp"
	"fmt"
	"path"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/protocol"
)

const (
	// ListenerProgram is the listener's path in Reprise's image.
	ListenerProgram = "/bin/reprise-listener"

	// listenerLabel holds the trigger's name on its pods.
	listenerLabel     = "reprise.dev/listener"
	listenerContainer = "listener"
	listenerPort      = 8080
	drainSeconds      = 3
	secretVolume      = graph.OwnPrefix + "secret"
	secretFolder      = graph.OwnFolder + "/secret"
	defaultSecretKey  = "secret"
	// digestLength is how much of a digest goes into a label.
	digestLength = 16
)

// TriggerOf returns the trigger whose listener a pod is, if it is one. No step's pod can have that owner.
func TriggerOf(pod metav1.Object) (key types.NamespacedName, uid types.UID, listens bool) {
	owner := metav1.GetControllerOfNoCopy(pod)
	if owner == nil || owner.Kind != v1alpha1.TriggerKind || owner.Name != pod.GetLabels()[listenerLabel] {
		return key, "", false
	}
	return types.NamespacedName{Namespace: pod.GetNamespace(), Name: owner.Name}, owner.UID, true
}

// ListenerName returns the name of a trigger's Service. The prefix keeps a trigger from taking a name that others look up.
func ListenerName(trigger string) string { return "reprise-trigger-" + trigger }

// ListenerURL returns where a trigger takes deliveries inside the cluster.
func ListenerURL(trigger *v1alpha1.RunTrigger) string {
	return fmt.Sprintf("http://%s.%s.svc", ListenerName(trigger.Name), trigger.Namespace)
}

func listenerMeta(trigger *v1alpha1.RunTrigger) metav1.ObjectMeta {
	return metav1.ObjectMeta{
		Namespace: trigger.Namespace, Labels: map[string]string{listenerLabel: trigger.Name},
		OwnerReferences: []metav1.OwnerReference{{
			APIVersion: v1alpha1.GroupVersion.String(), Kind: v1alpha1.TriggerKind, Name: trigger.Name, UID: trigger.UID, Controller: new(true),
		}},
	}
}

func buildListenerService(trigger *v1alpha1.RunTrigger) *corev1.Service {
	service := &corev1.Service{ObjectMeta: listenerMeta(trigger), Spec: corev1.ServiceSpec{
		Selector: map[string]string{listenerLabel: trigger.Name},
		Ports:    []corev1.ServicePort{{Name: "http", Port: 80, TargetPort: intstr.FromInt32(listenerPort)}},
	}}
	service.Name = ListenerName(trigger.Name)
	return service
}

// buildListener returns a pod that checks a webhook's signatures. Its token is good only for the gateway, and there
// only for this trigger's deliveries.
func (t Template) buildListener(trigger *v1alpha1.RunTrigger) *corev1.Pod {
	webhook := trigger.Spec.Webhook
	settings := cmp.Or(webhook.Listener, &v1alpha1.Listener{}).DeepCopy()
	config := &protocol.ListenerConfig{
		Address: fmt.Sprint(":", listenerPort), Sender: webhook.Sender, SecretFile: path.Join(secretFolder, defaultSecretKey),
		SignatureHeader: webhook.SignatureHeader, DeliveryHeader: webhook.DeliveryHeader,
	}
	secret := &corev1.SecretVolumeSource{SecretName: webhook.SecretRef.Name, Items: []corev1.KeyToPath{{Key: secretKey(webhook), Path: defaultSecretKey}}}
	pod := &corev1.Pod{ObjectMeta: listenerMeta(trigger), Spec: corev1.PodSpec{
		AutomountServiceAccountToken: new(false), EnableServiceLinks: new(false),
		TerminationGracePeriodSeconds: new(int64(protocol.DeliveryPatience.Seconds()) + 2*drainSeconds),
		NodeSelector:                  onLinux(settings.NodeSelector), Tolerations: settings.Tolerations, ImagePullSecrets: settings.ImagePullSecrets,
		Containers: []corev1.Container{t.listenerContainer(config, settings.Resources)},
		Volumes:    []corev1.Volume{gatewayToken(), {Name: secretVolume, VolumeSource: corev1.VolumeSource{Secret: secret}}},
	}}
	pod.GenerateName = ListenerName(trigger.Name) + "-"
	// The manager watches the pods that have this label, and the chart's network policies let them reach the gateway.
	pod.Labels[v1alpha1.RunLabel] = ""
	pod.Labels[shapeLabel] = string(graph.Digest(pod.Spec)[:digestLength])
	pod.Labels[configLabel] = string(graph.Digest([]any{config, secret})[:digestLength])
	return pod
}

func secretKey(webhook *v1alpha1.TriggerWebhook) string {
	return cmp.Or(webhook.SecretRef.Key, defaultSecretKey)
}

func (t Template) listenerContainer(config *protocol.ListenerConfig, resources *corev1.ResourceRequirements) corev1.Container {
	container := corev1.Container{
		Name: listenerContainer, Image: t.RunnerImage, ImagePullPolicy: t.RunnerPullPolicy, Command: []string{ListenerProgram},
		Env:   []corev1.EnvVar{configVariable(protocol.Config{Gateways: t.Gateways, CA: t.CA, TokenFile: path.Join(tokenFolder, "token"), Listener: config})},
		Ports: []corev1.ContainerPort{{Name: "http", ContainerPort: listenerPort}},
		VolumeMounts: []corev1.VolumeMount{
			{Name: tokenVolume, MountPath: tokenFolder, ReadOnly: true}, {Name: secretVolume, MountPath: secretFolder, ReadOnly: true},
		},
		Resources: *cmp.Or(resources, &corev1.ResourceRequirements{
			Requests: corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("10m"), corev1.ResourceMemory: resource.MustParse("32Mi")},
			Limits:   corev1.ResourceList{corev1.ResourceMemory: resource.MustParse("128Mi")},
		}),
		ReadinessProbe: &corev1.Probe{
			ProbeHandler:  corev1.ProbeHandler{HTTPGet: &corev1.HTTPGetAction{Path: protocol.ListenerReadyPath, Port: intstr.FromInt32(listenerPort)}},
			PeriodSeconds: 2, TimeoutSeconds: 5,
		},
		// Requests keep coming until every node has heard that the pod is terminating.
		Lifecycle:                &corev1.Lifecycle{PreStop: &corev1.LifecycleHandler{Sleep: &corev1.SleepAction{Seconds: drainSeconds}}},
		TerminationMessagePolicy: corev1.TerminationMessageFallbackToLogsOnError,
		SecurityContext:          &corev1.SecurityContext{ReadOnlyRootFilesystem: new(true)},
	}
	restrict(&container, nil, nil)
	return container
}
