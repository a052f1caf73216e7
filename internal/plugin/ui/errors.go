package ui

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/plugin/manifest"
	"github.com/reprise-dev/reprise/internal/plugin/operate"
	"github.com/reprise-dev/reprise/internal/plugin/remote"
	"github.com/reprise-dev/reprise/internal/plugin/view"
)

// statusError is an error as the page shows it.
type statusError struct {
	status  int
	message string
}

func (e *statusError) Error() string { return e.message }

func replyWithError(w http.ResponseWriter, err error) {
	plain := inPlainWords(err)
	http.Error(w, plain.message, plain.status)
}

// inPlainWords rewords the errors that were written for a terminal, or for someone who knows Kubernetes.
func inPlainWords(err error) *statusError {
	if plain, ok := errors.AsType[*statusError](err); ok {
		return plain
	} else if taken, ok := errors.AsType[*operate.NameTakenError](err); ok {
		return &statusError{http.StatusConflict, fmt.Sprintf("A run named %s exists, or has left its history. Choose another name.", taken.Name)}
	} else if rejected, ok := errors.AsType[*operate.RejectedError](err); ok {
		return &statusError{http.StatusConflict, rejected.Message}
	} else if problems, ok := errors.AsType[manifest.Problems](err); ok {
		return &statusError{http.StatusUnprocessableEntity, describeProblems(problems)}
	} else if refused, ok := errors.AsType[*apierrors.StatusError](err); ok {
		return describeRefusal(refused.ErrStatus)
	}
	switch {
	case errors.As(err, new(*view.RequestError)):
		return &statusError{http.StatusNotFound, err.Error()}
	case errors.Is(err, remote.ErrUnreachable):
		return &statusError{http.StatusServiceUnavailable, "Reprise's manager does not answer, so logs and files cannot be read until it is back. Steps that have started go on."}
	case errors.As(err, new(*url.Error)):
		return &statusError{http.StatusBadGateway, "The cluster cannot be reached: " + err.Error()}
	default:
		return &statusError{http.StatusBadGateway, err.Error()}
	}
}

// describeProblems leaves out the file, since the page has none.
func describeProblems(problems manifest.Problems) string {
	lines := make([]string, len(problems))
	for i, problem := range problems {
		if lines[i] = problem.Detail; problem.Field != "" {
			lines[i] = strings.TrimPrefix(problem.Field, "spec.inputs.") + ": " + lines[i]
		}
		if problem.Line > 0 {
			lines[i] = fmt.Sprintf("Line %d: %s", problem.Line, lines[i])
		}
	}
	return strings.Join(lines, "\n")
}

func describeRefusal(status metav1.Status) *statusError {
	plain := &statusError{int(status.Code), status.Message}
	switch details := status.Details; {
	case status.Code == http.StatusUnauthorized:
		return errSignIn
	case details != nil && len(details.Causes) > 0: // from the schema or an admission policy
		lines := make([]string, len(details.Causes))
		for i, cause := range details.Causes {
			_, fromPolicy, denied := strings.Cut(cause.Message, "denied request: ")
			if lines[i] = strings.TrimPrefix(cause.Field+": "+cause.Message, ": "); denied {
				lines[i] = fromPolicy
			}
		}
		plain.message = strings.Join(lines, "\n")
	case status.Code == http.StatusForbidden && details != nil && details.Group == v1alpha1.GroupVersion.Group:
		plain.message = "You do not have the right to do that in this namespace. Reading needs the role reprise-view, and acting reprise-operate or reprise-edit."
	case status.Code < http.StatusBadRequest:
		plain.status = http.StatusBadGateway
	}
	return plain
}
