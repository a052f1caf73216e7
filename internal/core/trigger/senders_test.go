package trigger

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/phrase"
	"github.com/reprise-dev/reprise/internal/protocol"
)

const commit = "22222222bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb"

// deliveries holds the name that a sender gives to each payload in testdata, and the event that it is.
// The payloads have the shapes that GitHub and GitLab document, with fewer fields.
var deliveries = map[string]Event{
	"github-push":               {Name: "push", Type: TypePush, Ref: "refs/heads/main", Branch: "main", Commit: commit},
	"github-tag":                {Name: "push", Type: TypeTag, Ref: "refs/tags/v1.4", Tag: "v1.4", Commit: commit},
	"github-deleted-branch":     {Name: "push", Type: TypeDelete, Ref: "refs/heads/topic", Branch: "topic"},
	"github-ping":               {Name: "ping", Type: TypePing},
	"github-pull-request":       {Name: "pull_request", Type: TypePullRequest, Action: "opened", Ref: "refs/pull/7/head", Branch: "topic", Base: "main", Number: 7, Commit: commit},
	"github-pull-request-fork":  {Name: "pull_request", Type: TypePullRequest, Action: "synchronize", Ref: "refs/pull/7/head", Branch: "main", Base: "main", Number: 7, Commit: commit, Fork: true},
	"github-comment":            {Name: "issue_comment", Type: TypeOther, Action: "created", Ref: "refs/pull/7/head", Number: 7, Fork: true},
	"gitlab-push":               {Name: "Push Hook", Type: TypePush, Ref: "refs/heads/main", Branch: "main", Commit: commit},
	"gitlab-tag":                {Name: "Tag Push Hook", Type: TypeTag, Ref: "refs/tags/v1.4", Tag: "v1.4", Commit: commit},
	"gitlab-deleted-branch":     {Name: "Push Hook", Type: TypeDelete, Ref: "refs/heads/topic", Branch: "topic"},
	"gitlab-merge-request":      {Name: "Merge Request Hook", Type: TypePullRequest, Action: "open", Ref: "refs/merge-requests/7/head", Branch: "topic", Base: "main", Number: 7, Commit: commit},
	"gitlab-merge-request-fork": {Name: "Merge Request Hook", Type: TypePullRequest, Action: "update", Ref: "refs/merge-requests/7/head", Branch: "main", Base: "main", Number: 7, Commit: commit, Fork: true},
	"gitlab-comment":            {Name: "Note Hook", Type: TypeOther, Action: "create", Ref: "refs/merge-requests/7/head", Branch: "main", Base: "main", Number: 7, Commit: commit, Fork: true},
}

func payloadOf(t testing.TB, file string) string {
	body, err := os.ReadFile(filepath.Join("testdata", file+".json"))
	if err != nil {
		t.Fatal(err)
	}
	return string(body)
}

func senderOf(file string) string {
	if strings.HasPrefix(file, "gitlab") {
		return protocol.SenderGitLab
	}
	return protocol.SenderGitHub
}

func read(sender, name, body string) (Event, error) {
	return ReadDelivery(sender, protocol.Delivery{ID: content.Sum([]byte(body)), Name: name, Body: []byte(body)}, time.Time{})
}

func TestPayloads(t *testing.T) {
	for file, want := range deliveries {
		got, err := read(senderOf(file), want.Name, payloadOf(t, file))
		want.ID, want.Body, want.User, want.Repository, want.URL = got.ID, got.Body, "author", "lab/app", "https://github.example/lab/app.git"
		if senderOf(file) == protocol.SenderGitLab {
			want.Repository, want.URL = "lab/tools/app", "https://gitlab.example/lab/tools/app.git"
		}
		if diff := cmp.Diff(want, got); diff != "" || err != nil {
			t.Errorf("%s: %v\n%s", file, err, diff)
		}
	}
}

func TestVariantsOfPullRequests(t *testing.T) {
	for _, c := range []struct {
		what, file, name, old, changed string
		fork                           bool
	}{
		{"closed", "github-pull-request", "pull_request", `"opened"`, `"closed"`, false},
		{"with a new title", "gitlab-merge-request", "Merge Request Hook", `"open"`, `"update"`, false},
		{"sent again as a push", "github-pull-request-fork", "push", "", "", true},
		{"from a deleted fork", "github-pull-request-fork", "pull_request_review", `"id": 202`, `"id": null`, true},
	} {
		event, err := read(senderOf(c.file), c.name, strings.Replace(payloadOf(t, c.file), c.old, c.changed, 1))
		if err != nil || event.Type != TypeOther || event.Fork != c.fork {
			t.Errorf("%s: got the type %s, fork %v and the error %v", c.what, event.Type, event.Fork, err)
		}
	}
}

func TestABodyWithTooManyValuesIsNotDecoded(t *testing.T) {
	_, err := read(protocol.SenderHMAC, "", "["+strings.Repeat("0,", protocol.MaxDeliveryValues)+"0]")
	if err == nil || !strings.Contains(err.Error(), "JSON values are more than the limit") {
		t.Errorf("got %v", err)
	}
}

// FuzzDelivery checks that whatever a delivery says reaches its run only as inputs, and that a fork gets no further than it may.
func FuzzDelivery(f *testing.F) {
	for file, event := range deliveries {
		f.Add(senderOf(file) == protocol.SenderGitLab, event.Name, payloadOf(f, file))
	}
	f.Add(false, "push", `{"ref": "refs/heads/$(reboot)\u001b[2J", "after": "1e999", "pull_request": null, "repository": []}`)
	const spec = "with: {branch: event.branch, all: event}\nrun: {template: ci, cacheScope: default}"
	const events = "events: [push, tag, pullRequest, delete, other]"
	closed, open := mustCompile(f, webhook("GitHub", events)+spec), mustCompile(f, webhook("GitHub", events+", allowForks: true")+spec)
	f.Fuzz(func(t *testing.T, gitLab bool, name, body string) {
		event, err := read(map[bool]string{false: protocol.SenderGitHub, true: protocol.SenderGitLab}[gitLab], name, body)
		if err != nil {
			return
		}
		if run, _ := closed.Decide(event); run != nil && event.Fork {
			t.Fatal("a fork has started a run")
		}
		run, outcome := open.Decide(event)
		if text := outcome.Message; len(text) > phrase.MaxCause || !utf8.ValidString(text) || phrase.Printable(text) != text {
			t.Fatalf("the message is %q", text)
		}
		if run == nil {
			return
		}
		if _, err := json.Marshal(run); err != nil || validation.IsDNS1123Label(run.GetName()) != nil {
			t.Fatalf("run %q cannot be sent: %v", run.GetName(), err)
		}
		got := run.Object["spec"].(map[string]any)
		want := map[string]any{"template": "ci", "cacheScope": "default", "inputs": map[string]any{"branch": event.Branch, "all": got["inputs"].(map[string]any)["all"]}}
		if scope, _ := got["cacheScope"].(string); event.Fork {
			want["cacheScope"] = "fork/" + strings.TrimPrefix(scope, "fork/")
		}
		if !reflect.DeepEqual(got, want) {
			t.Fatalf("the spec is %v, and should be %v", got, want)
		}
	})
}
