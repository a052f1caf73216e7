package trigger

import (
	"encoding/json"
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/phrase"
)

// The types of events.
const (
	TypeTick   = "tick"
	TypeManual = "manual"
	// TypeDelivery is any request of an HMAC sender.
	TypeDelivery = "delivery"

	TypePush = "push"
	TypeTag  = "tag"
	// TypePullRequest is a pull request that was opened or reopened, or has new commits.
	TypePullRequest = "pullRequest"
	// TypeDelete is a branch or a tag that was deleted.
	TypeDelete = "delete"
	TypeOther  = "other"
	// TypePing is GitHub's test of a new webhook, which never starts a run.
	TypePing = "ping"
)

// Event is a tick, a delivery or a person's request. Fields that do not apply to it are empty.
type Event struct {
	Type string
	// ID is the same whenever this event is seen again, and ends the name of its run.
	ID   string
	Time time.Time

	// Name and Action are the sender's own words for what happened.
	Name, Action string
	// Repository is a path such as OWNER/NAME, and URL is where to clone it from.
	Repository, URL string
	// Ref is a full name such as refs/heads/main. For a pull request it is the one that Repository has for its head.
	Ref, Branch, Tag, Commit string
	// Base and Number are the target branch and the number of a pull request.
	Base   string
	Number int64
	// Fork says that the event is about a pull request whose commits are not known to come from Repository itself.
	Fork bool
	User string
	// Body is the delivery's JSON value.
	Body any
}

// Tick returns the event of a schedule's tick.
func Tick(at time.Time) Event {
	return Event{Type: TypeTick, ID: at.UTC().Format("20060102-1504"), Time: at}
}

// commonFields returns what expressions can read of any event.
func (e Event) commonFields(zone *time.Location) map[string]any {
	return map[string]any{"type": e.Type, "id": e.ID, "time": e.Time.In(zone).Format(time.RFC3339)}
}

// deliveryFields returns what expressions can also read if the trigger has a webhook.
func (e Event) deliveryFields() map[string]any {
	return map[string]any{
		"name": e.Name, "action": e.Action, "repository": e.Repository, "url": e.URL, "ref": e.Ref, "branch": e.Branch, "tag": e.Tag,
		"commit": e.Commit, "base": e.Base, "number": json.Number(fmt.Sprint(e.Number)), "fork": e.Fork, "user": e.User, "body": e.Body,
	}
}

// String describes the event as the subject of a sentence. It quotes what the sender has chosen.
func (e Event) String() string {
	switch e.Type {
	case TypeTick:
		return "The tick of " + e.Time.UTC().Format(time.RFC3339)
	case TypePush, TypeTag:
		return fmt.Sprintf("The push of %.12q to %.100q", e.Commit, e.Ref)
	case TypeDelete:
		return fmt.Sprintf("The deletion of %.100q", e.Ref)
	case TypePullRequest:
		return fmt.Sprintf("Pull request %d at %.12q", e.Number, e.Commit)
	case TypeOther:
		return fmt.Sprintf("The event %.100q", e.Name)
	case TypeManual:
		return "The request"
	default:
		return "The " + e.Type
	}
}

// Outcome returns the record of what became of the event. The text goes on from String.
func (e Event) Outcome(outcome v1alpha1.TriggerOutcome, run, format string, args ...any) v1alpha1.TriggerEvent {
	message := phrase.Excerpt(e.String()+" "+fmt.Sprintf(format, args...), phrase.MaxCause/2)
	return v1alpha1.TriggerEvent{Time: metav1.NewTime(e.Time), Outcome: outcome, Run: run, Message: phrase.Sentence(message)}
}
