package graph

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/expr"
)

const (
	// ServiceContainer is the name of the container in a service's pod.
	ServiceContainer = "service"
	// FieldHost is what an expression can read of a service.
	FieldHost = "host"
)

// Service is the definition of a service. Each scope that is copied from the one it is written in runs its own.
type Service struct {
	Name      string
	Stateless bool
	Shape     *Shape
	// Key covers what the service does, and leaves out how it is run.
	Key Key

	depth int
	parts []part
}

// Service returns the nearest service with a name and the scope that has it, or nil. A template sees only its own.
func (s *Scope) Service(name string) (*Service, *Scope) {
	for scope := range s.Outward() {
		if i := slices.IndexFunc(scope.Services, func(service *Service) bool { return service.Name == name }); i >= 0 {
			return scope.Services[i], scope
		}
		if scope.IsTemplate() {
			break
		}
	}
	return nil, nil
}

// ScopeAt returns the scope whose End has a name, or nil.
func (g *Graph) ScopeAt(name string) *Scope {
	switch step := g.Step(name); {
	case g != nil && name == "":
		return g.Scope
	case step != nil && step.IsEnd():
		return step.Scope
	case step != nil && step.Group != nil:
		return step.Inside("")
	default:
		return nil
	}
}

// ScopeOf returns the scope around the step that runs a service.
func (s *Step) ScopeOf(service *Service) *Scope { return s.at(service.depth).Scope }

// ConfigReads lists what the step's pod and the services that it uses read of ConfigMaps.
func (s *Step) ConfigReads() []ConfigRead {
	reads := slices.Clip(s.Shape.ConfigReads)
	for _, service := range s.Services {
		reads = append(reads, service.Shape.ConfigReads...)
	}
	return reads
}

// compileGroupServices gives a group its own services, or those of its template.
func (c *compiler) compileGroupServices(n *node, scope *Scope) {
	specs := n.spec.Services
	if template := n.body.template; template != nil {
		if specs != nil {
			n.at.child("services").report("this step has the services of its template; put it in a group that has the others")
		}
		specs = template.Services
	}
	c.compileServices(n.body.at, scope, specs, n.body.nodes)
}

// compileServices compiles the services of a scope. They have the same defaults as its steps.
func (c *compiler) compileServices(owner place, scope *Scope, specs []v1alpha1.Service, steps []*node) {
	if len(steps) == 0 {
		return
	}
	defaults := steps[0].layers[len(steps[0].layers)-1].merged
	for i, spec := range specs {
		at := owner.child("services").index(i)
		if slices.ContainsFunc(scope.Services, func(other *Service) bool { return other.Name == spec.Name }) {
			at.child("name").report("another service has this name")
		}
		service := &Service{Name: spec.Name, Stateless: spec.Stateless, Shape: serviceShape(at, &spec, defaults), depth: scope.depth}
		service.parts = containerParts("services."+spec.Name+".", service.Shape, service.Shape.Container)
		service.Key = newKey("service", nil, service.parts).sum()
		scope.Services, c.names[spec.Name] = append(scope.Services, service), true
	}
}

func serviceShape(at place, spec *v1alpha1.Service, defaults *v1alpha1.Settings) *Shape {
	own := &v1alpha1.Settings{
		Image: spec.Image, ImagePullPolicy: spec.ImagePullPolicy, Env: spec.Env, EnvFrom: spec.EnvFrom,
		Resources: spec.Resources, VolumeMounts: spec.VolumeMounts, SecurityContext: spec.SecurityContext,
	}
	merged := withDefaults(own, &v1alpha1.Settings{Pod: defaults.Pod, SecurityContext: defaults.SecurityContext})
	// What the defaults hold only for the steps stays out of the service's pod.
	pod := merged.Pod
	pod.InitContainers, pod.Sidecars, pod.Workspace = nil, nil, nil
	pod.Volumes = slices.DeleteFunc(pod.Volumes, func(volume corev1.Volume) bool {
		return !slices.ContainsFunc(spec.VolumeMounts, func(mount corev1.VolumeMount) bool { return mount.Name == volume.Name })
	})
	pod.ResourceClaims = slices.DeleteFunc(pod.ResourceClaims, func(claim corev1.PodResourceClaim) bool {
		return spec.Resources == nil || !slices.ContainsFunc(spec.Resources.Claims, func(used corev1.ResourceClaim) bool { return used.Name == claim.Name })
	})
	for i, mount := range spec.VolumeMounts {
		if !path.IsAbs(mount.MountPath) {
			at.child("volumeMounts").index(i).report("a service has no workspace, so its mountPath must be absolute")
		}
	}
	shape := shapeOf(at, merged, traits{})
	container := &shape.Container
	container.Name, container.Command, container.Args, container.WorkingDir = ServiceContainer, spec.Command, spec.Args, spec.WorkingDir
	container.Env, container.Ports, container.ReadinessProbe = spec.Env, spec.Ports, readinessProbe(at, spec)
	shape.ID = string(content.Sum(expr.Encode([]any{shape.Container, shape.Pod}))[:16])
	return shape
}

// readinessProbe returns a service's probe. It is tried every second by default, since steps are waiting.
func readinessProbe(at place, spec *v1alpha1.Service) *corev1.Probe {
	probe := cmp.Or(spec.ReadinessProbe.DeepCopy(), &corev1.Probe{})
	if probe.PeriodSeconds = cmp.Or(probe.PeriodSeconds, 1); probe.ProbeHandler != (corev1.ProbeHandler{}) {
		return probe
	}
	for _, port := range spec.Ports {
		if cmp.Or(port.Protocol, corev1.ProtocolTCP) == corev1.ProtocolTCP {
			probe.TCPSocket = &corev1.TCPSocketAction{Port: intstr.FromInt32(port.ContainerPort)}
			return probe
		}
	}
	at.report("a service needs a TCP port in ports or a readinessProbe, to tell when it is ready")
	return probe
}

// addressFault says why an expression cannot read a service's address, or a parameter that holds one. An
// address differs from start to start, so it may reach a command, but nothing that decides what runs.
func addressFault(ref expr.Ref, sees visible) string {
	const onlyInWith = "can be read only in the with of a step that runs a command or uses a template"
	switch services := sees.servicesIn(ref); {
	case ref.Variable == expr.Inputs && len(services) > 0 && !sees.addresses:
		return fmt.Sprintf("the template is given the address of service %s, which %s", services[0].Name, onlyInWith)
	case ref.Variable != expr.Services:
		return ""
	case !sees.addresses:
		return "services " + onlyInWith
	case len(ref.Path) != 2 || ref.Path[1] != FieldHost:
		return "a service is read as services.NAME.host"
	case len(services) == 0:
		return fmt.Sprintf("there is no service %q here; a template sees only its own, and gets others as parameters", ref.Path[0])
	default:
		return ""
	}
}

// withAddresses returns what an entry of `with` can read.
func (v visible) withAddresses() visible {
	v.addresses = true
	return v
}

// servicesIn returns the services whose addresses a use of a variable can give.
func (v visible) servicesIn(ref expr.Ref) (services []*Service) {
	if ref.Variable == expr.Services && len(ref.Path) > 0 && v.scope != nil {
		if service, _ := v.scope.Service(ref.Path[0]); service != nil {
			return []*Service{service}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(v.carried)) {
		if ref.Variable == expr.Inputs && (len(ref.Path) == 0 || ref.Path[0] == name) {
			services = append(services, v.carried[name]...)
		}
	}
	return services
}

// servicesOf returns the services whose addresses some bindings can give, each once.
func (v visible) servicesOf(bindings ...Binding) (services []*Service) {
	for _, binding := range bindings {
		for _, ref := range binding.Expr.Refs {
			for _, service := range v.servicesIn(ref) {
				if !slices.Contains(services, service) {
					services = append(services, service)
				}
			}
		}
	}
	return services
}

// carriedBy returns, by parameter, the services whose addresses a step gives to its template.
func (v visible) carriedBy(step *Step) map[string][]*Service {
	carried := map[string][]*Service{}
	for _, binding := range step.With {
		carried[binding.Name] = v.servicesOf(binding)
	}
	return carried
}
