package pods

import (
	"errors"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"
)

func TestAFullQuotaIsAskedSeldomAndRoomIsTakenAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, fleet := NewWithT(t), &Fleet{}
		full := errors.New("exceeded quota: team")
		var room, refused int
		ask := func(namespace, shape string) error {
			return fleet.quotas.ask(namespace, shape, func() error {
				if room == 0 {
					refused++
					return full
				}
				room--
				return nil
			})
		}
		// 150 runs each try every two seconds, for two minutes.
		for range 150 * 60 {
			g.Expect(ask("team", "large")).To(MatchError(full))
			time.Sleep(2 * time.Second / 150)
		}
		g.Expect(refused).To(BeNumerically("~", 12, 1))

		room = 5
		g.Expect(ask("team", "large")).To(MatchError(full))
		g.Expect(ask("team", "small")).To(Succeed())
		g.Expect(ask("other", "large")).To(Succeed())
		fleet.quotas.noteRoom("team")
		for range 3 {
			g.Expect(ask("team", "large")).To(Succeed())
		}
	})
}
