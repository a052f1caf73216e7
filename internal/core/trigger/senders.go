package trigger

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/reprise-dev/reprise/internal/protocol"
)

// idLength is how much of a delivery's digest goes into the name of its run.
const idLength = 12

// ReadDelivery returns the event of a delivery. After an error the event still has its id and time.
func ReadDelivery(sender string, delivery protocol.Delivery, now time.Time) (Event, error) {
	event := Event{Type: TypeDelivery, ID: string(delivery.ID[:idLength]), Time: now, Name: delivery.Name}
	body, err := delivery.Decode()
	if err != nil {
		return event, err
	}
	switch event.Body = body; sender {
	case protocol.SenderGitHub:
		event.readGitHub(payload{body})
	case protocol.SenderGitLab:
		event.readGitLab(payload{body})
	}
	return event, nil
}

// payload is a part of a delivery's body. Whatever is absent or has another type reads as empty.
type payload struct{ value any }

func (p payload) at(path ...string) payload {
	for _, name := range path {
		object, _ := p.value.(map[string]any)
		p.value = object[name]
	}
	return p
}

func (p payload) exists() bool { return p.value != nil }

func (p payload) text(path ...string) string {
	text, _ := p.at(path...).value.(string)
	return text
}

func (p payload) number(path ...string) int64 {
	written, _ := p.at(path...).value.(json.Number)
	number, _ := written.Int64()
	return number
}

func (e *Event) readGitHub(body payload) {
	e.Type, e.Action, e.User = TypeOther, body.text("action"), body.text("sender", "login")
	e.Repository, e.URL = body.text("repository", "full_name"), body.text("repository", "clone_url")
	// The body decides what counts as a pull request, because the signature does not cover the event's name.
	switch pull := body.at("pull_request"); {
	case pull.exists():
		e.Number, e.Base = pull.number("number"), pull.text("base", "ref")
		e.Ref, e.Branch, e.Commit = fmt.Sprintf("refs/pull/%d/head", e.Number), pull.text("head", "ref"), pull.text("head", "sha")
		e.Fork = !sameRepository(pull.number("head", "repo", "id"), pull.number("base", "repo", "id"))
		if e.Name == "pull_request" && slices.Contains([]string{"opened", "reopened", "synchronize"}, e.Action) {
			e.Type = TypePullRequest
		}
	case body.at("issue", "pull_request").exists():
		// A comment on a pull request does not say where the commits come from.
		e.Number, e.Fork = body.number("issue", "number"), true
		e.Ref = fmt.Sprintf("refs/pull/%d/head", e.Number)
	case e.Name == "push":
		// For an annotated tag, after is the tag's own id.
		e.readPush(body, body.text("head_commit", "id"))
	case e.Name == "ping":
		e.Type = TypePing
	}
}

func (e *Event) readGitLab(body payload) {
	kind, attributes := body.text("object_kind"), body.at("object_attributes")
	e.Type, e.Action, e.User = TypeOther, attributes.text("action"), cmp.Or(body.text("user_username"), body.text("user", "username"))
	e.Repository, e.URL = body.text("project", "path_with_namespace"), body.text("project", "git_http_url")
	switch {
	case kind == "merge_request":
		// An update has oldrev only if it brings commits.
		if e.readMergeRequest(attributes); e.Action == "open" || e.Action == "reopen" || (e.Action == "update" && attributes.text("oldrev") != "") {
			e.Type = TypePullRequest
		}
	case body.at("merge_request").exists():
		e.readMergeRequest(body.at("merge_request"))
	case kind == "push" || kind == "tag_push":
		e.readPush(body, body.text("checkout_sha"))
	}
}

func (e *Event) readMergeRequest(request payload) {
	e.Number, e.Base = request.number("iid"), request.text("target_branch")
	e.Ref, e.Branch, e.Commit = fmt.Sprintf("refs/merge-requests/%d/head", e.Number), request.text("source_branch"), request.text("last_commit", "id")
	e.Fork = !sameRepository(request.number("source_project_id"), request.number("target_project_id"))
}

// sameRepository is false if an id is missing, as that of a deleted fork is.
func sameRepository(head, base int64) bool { return head != 0 && head == base }

// readPush reads what the two senders' pushes have in common. commit is the one that a tag names, if that is known.
func (e *Event) readPush(body payload, commit string) {
	e.Ref = body.text("ref")
	after := body.text("after")
	if branch, isBranch := strings.CutPrefix(e.Ref, "refs/heads/"); isBranch {
		e.Type, e.Branch, e.Commit = TypePush, branch, after
	} else if tag, isTag := strings.CutPrefix(e.Ref, "refs/tags/"); isTag {
		e.Type, e.Tag, e.Commit = TypeTag, tag, cmp.Or(commit, after)
	} else {
		return
	}
	if after == "" {
		e.Type = TypeOther
	} else if strings.Trim(after, "0") == "" {
		e.Type, e.Commit = TypeDelete, ""
	}
}
