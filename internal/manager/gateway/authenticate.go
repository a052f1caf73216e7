package gateway

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/manager/pods"
	"github.com/reprise-dev/reprise/internal/protocol"
)

const (
	// A token is reviewed again after this long, so that one of a deleted pod soon stops working.
	reviewLifetime = time.Minute
	reviewsKept    = 20_000
	minSessionSize = 16

	podNameClaim = "authentication.kubernetes.io/pod-name"
	podUIDClaim  = "authentication.kubernetes.io/pod-uid"
)

var errUnknown = statusError{http.StatusUnauthorized, errors.New("the request has no valid token of a pod, or no session")}

// caller is the process behind a request.
type caller struct {
	run     types.NamespacedName
	pod     types.UID
	podName string
	session content.Digest
	// trigger and triggerUID are set in place of run for the listener of a webhook.
	trigger    types.NamespacedName
	triggerUID types.UID
	// pooled says that a pool made the pod. Its run has no name until one has taken it.
	pooled bool
}

// Authenticator finds out which pod a request comes from, by asking the API server about its token.
type Authenticator struct {
	cached  client.Client
	direct  client.Reader
	reviews *cache.LRUExpireCache
}

// NewAuthenticator returns an Authenticator that looks for a pod in a cache first.
func NewAuthenticator(cached client.Client, direct client.Reader) *Authenticator {
	return &Authenticator{cached: cached, direct: direct, reviews: cache.NewLRUExpireCache(reviewsKept)}
}

func (i *Authenticator) authenticate(r *http.Request) (caller, error) {
	token, bearer := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
	session := r.Header.Get(protocol.SessionHeader)
	if !bearer || len(session) < minSessionSize {
		return caller{}, errUnknown
	}
	digest := content.Sum([]byte(token))
	reviewed, _ := i.reviews.Get(digest)
	from, known := reviewed.(caller)
	if !known {
		var err error
		if from, err = i.review(r.Context(), token); err != nil {
			return caller{}, err
		}
		i.reviews.Add(digest, from, reviewLifetime)
	}
	from.session = content.Sum([]byte(session))
	return from, nil
}

func (i *Authenticator) review(ctx context.Context, token string) (caller, error) {
	review := &authenticationv1.TokenReview{Spec: authenticationv1.TokenReviewSpec{Token: token, Audiences: []string{protocol.Audience}}}
	if err := i.cached.Create(ctx, review); err != nil {
		return caller{}, err
	}
	user := review.Status.User
	account, isAccount := strings.CutPrefix(user.Username, "system:serviceaccount:")
	if !review.Status.Authenticated || !slices.Contains(review.Status.Audiences, protocol.Audience) || !isAccount ||
		len(user.Extra[podNameClaim]) != 1 || len(user.Extra[podUIDClaim]) != 1 {
		return caller{}, errUnknown
	}
	namespace, _, _ := strings.Cut(account, ":")
	key, pod := types.NamespacedName{Namespace: namespace, Name: user.Extra[podNameClaim][0]}, &corev1.Pod{}
	err := i.cached.Get(ctx, key, pod)
	if apierrors.IsNotFound(err) {
		err = i.direct.Get(ctx, key, pod)
	}
	if client.IgnoreNotFound(err) != nil {
		return caller{}, err
	}
	run, ours := pods.RunOf(pod)
	trigger, triggerUID, listens := pods.TriggerOf(pod)
	if runs := ours || pods.FromPool(pod); runs == listens || string(pod.UID) != user.Extra[podUIDClaim][0] {
		return caller{}, errDismissed
	}
	return caller{run: run, pod: pod.UID, podName: pod.Name, trigger: trigger, triggerUID: triggerUID, pooled: pods.FromPool(pod)}, nil
}
