package record

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// ServiceID names a service. Scope is the path of its group or item, and empty for one of the run.
type ServiceID struct {
	Scope string `json:"scope,omitempty"`
	Name  string `json:"name"`
}

// ServiceIn returns the id of a scope's service.
func ServiceIn(scope *graph.Scope, name string) ServiceID { return ServiceID{scope.End.Name, name} }

// String names the service to people, as in "db" or "db of test[linux]".
func (id ServiceID) String() string {
	if id.Scope == "" {
		return id.Name
	}
	return id.Name + " of " + id.Scope
}

// Service is what the journal knows of one service.
type Service struct {
	// ServiceStarted is its latest start, and Since the position of that. Both are zero if it has had none.
	ServiceStarted
	Since int64
	// Live says that it has not ended since. Otherwise EndCause says why it has.
	Live     bool
	EndCause string
	// EmptiedAt is the position up to which a resume has given up what steps left in it.
	EmptiedAt int64
}

// Service returns a service, which is blank if nothing has happened to it.
func (s *State) Service(id ServiceID) *Service { return cmp.Or(s.services[id], &Service{}) }

func (s *State) service(id ServiceID) *Service {
	if s.services == nil {
		s.services = map[ServiceID]*Service{}
	}
	s.services[id] = s.Service(id)
	return s.services[id]
}

// BoundPods returns the pods of the running attempts and of the live services.
func (s *State) BoundPods() (pods []Runner) {
	for _, attempt := range s.Running {
		pods = append(pods, attempt.Runner)
	}
	for _, service := range s.LiveServices {
		pods = append(pods, service.Pod)
	}
	return pods
}

// ServiceStarted binds a service to a pod that is ready.
type ServiceStarted struct {
	Service ServiceID `json:"service"`
	Key     graph.Key `json:"key"`
	// Pod has no session, since no runner is in it.
	Pod   Runner `json:"pod"`
	Host  string `json:"host"`
	Image string `json:"image,omitempty"`
}

// Event implements Change.
func (c *ServiceStarted) Event() Event { return Event{ServiceStarted: c} }

func (c *ServiceStarted) apply(s *State, _ time.Time) error {
	service := s.service(c.Service)
	if service.Live {
		return fmt.Errorf("service %s starts while it runs", c.Service)
	}
	service.ServiceStarted, service.Since, service.Live = *c, s.Position, true
	s.LiveServices = append(s.LiveServices, service)
	return nil
}

func (c *ServiceStarted) summary(*State) string {
	return "service " + c.Service.String() + " is ready in " + c.Pod.Pod
}

// ServiceEnded records that a service is stopped or lost.
type ServiceEnded struct {
	Service ServiceID `json:"service"`
	// Cause is a clause, such as "its pod was deleted".
	Cause string `json:"cause"`
	// Interrupts holds the running attempts that are cut short for that.
	Interrupts []protocol.AttemptID `json:"interrupts,omitempty"`
}

// Event implements Change.
func (c *ServiceEnded) Event() Event { return Event{ServiceEnded: c} }

func (c *ServiceEnded) apply(s *State, _ time.Time) error {
	service := s.service(c.Service)
	service.Live, service.EndCause = false, c.Cause
	s.LiveServices = slices.DeleteFunc(s.LiveServices, func(live *Service) bool { return live == service })
	for _, id := range c.Interrupts {
		attempt, err := s.running(id)
		if err != nil {
			return err
		}
		attempt.Stopping, attempt.LostService = true, c
	}
	return nil
}

func (c *ServiceEnded) summary(*State) string {
	return "service " + c.Service.String() + " ended, because " + c.Cause
}

// ServiceEmptied lets a service start without what steps have left in it so far.
type ServiceEmptied struct {
	Service ServiceID `json:"service"`
}

// Event implements Change.
func (c *ServiceEmptied) Event() Event { return Event{ServiceEmptied: c} }

func (c *ServiceEmptied) apply(s *State, _ time.Time) error {
	s.service(c.Service).EmptiedAt = s.Position
	return nil
}

func (c *ServiceEmptied) summary(*State) string {
	return "service " + c.Service.String() + " may start empty"
}
