package ui

import (
	"testing"
	"testing/synctest"

	authenticationv1 "k8s.io/api/authentication/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/reprise-dev/reprise/internal/plugin/remote"
	"github.com/reprise-dev/reprise/internal/plugin/view"
)

func TestNothingIsKeptOfAViewerWhoHasLeft(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, run := newSite(teamSessions, about{}, nil), types.NamespacedName{Name: "run"}
		leaving := newViewer(t.Context(), &remote.Cluster{}, authenticationv1.UserInfo{})
		staying := newViewer(t.Context(), &remote.Cluster{}, authenticationv1.UserInfo{})
		s.session(leaving, run)
		s.logs.open(leaving, &view.LogReader{})
		kept := s.session(staying, run)

		leaving.leave()
		synctest.Wait()
		if s.sessions.Len() != 1 || s.session(staying, run) != kept || s.logs.logs.Len() != 0 {
			t.Errorf("%d sessions and %d logs are kept, want only the other viewer's session", s.sessions.Len(), s.logs.logs.Len())
		}
	})
}
