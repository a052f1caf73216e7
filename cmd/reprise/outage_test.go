package main

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/reprise-dev/reprise/internal/protocol"
)

func TestLostRepliesRepeatTheReportAndNotTheCommand(t *testing.T) {
	p := startPod(t)
	close(p.held.reply)
	equal(t, "the repeated request for work", p.next(), protocol.Sync{})

	report := p.succeed(script("echo ran >> $OUTSIDE/runs"))
	close(p.held.reply)
	equal(t, "after a dropped connection", p.report(), report)
	p.held.reply <- protocol.Reply{}
	equal(t, "after an empty reply", p.report(), report)
	p.dismiss()
	equal(t, "runs", p.read("runs"), "ran\n")
}

func TestGatewaysAreTriedInTurn(t *testing.T) {
	stranger := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(stranger.Close)
	startPod(t, withEnv("HTTPS_PROXY="+stranger.URL), func(p *pod) {
		p.config.Gateways = append([]string{stranger.Listener.Addr().String()}, p.config.Gateways...)
	}).dismiss()
}

func TestRenewedTokenIsUsed(t *testing.T) {
	p := startPod(t)
	p.expectToken("second-pod-token")
	p.assign(script("true"))
	equal(t, "refusal", receive(t, p.refusals), http.StatusUnauthorized)
	p.write("token", "second-pod-token")
	equal(t, "outcome", p.report().Outcome, protocol.Succeeded)
}

func TestSuccessWaitsForTheStore(t *testing.T) {
	p := startPod(t)
	p.answerWith(protocol.RoutePutBlob, http.StatusInsufficientStorage)
	p.assign(script("echo work > file"))
	equal(t, "progress", receive(t, p.progress), protocol.Progress{Attempt: 1, Serial: 1, Succeeded: true})
	equal(t, "termination log", p.read("termination-log"), protocol.SucceededMessage(1))
	p.awaitConsole("waiting for the gateway")

	p.terminate()
	p.answerWith(protocol.RoutePutBlob, 0)
	report := p.report()
	equal(t, "outcome", report.Outcome, protocol.Succeeded)
	equal(t, "files", p.files(report.Files), map[string]string{"file": "work\n"})
	equal(t, "complaints", strings.Count(p.console.String(), "waiting for the gateway"), 1)
}

func TestForbiddenEndsTheStepAndTheRunner(t *testing.T) {
	p := startPod(t)
	p.answerWith(protocol.RouteProgress, http.StatusForbidden)
	p.answerWith(protocol.RouteSync, http.StatusForbidden)
	p.assign(script("reprise usage usd=1; " + idle))
	must(t, receive(t, p.exited))
}

func TestStopWhileIdle(t *testing.T) {
	p := startPod(t)
	report := p.succeed(script("true"))
	p.terminate()
	equal(t, "message", p.next(), protocol.Sync{Report: report, Leaving: true})

	// The gateway may have bound an attempt to this runner just before.
	equal(t, "outcome", p.run(script("echo ran > $OUTSIDE/runs")).Outcome, protocol.Returned)
	p.dismiss()
	equal(t, "runs", p.read("runs"), "")
}

func TestStopWhileRestoring(t *testing.T) {
	p := startPod(t)
	stored, err := p.blobs.Put(t.Context(), []byte("a tree"))
	must(t, err)
	p.answerWith(protocol.RouteGetBlob, http.StatusServiceUnavailable)
	p.assign(protocol.Assignment{Script: "true", Files: stored})
	receive(t, p.refusals)
	p.terminate()
	equal(t, "outcome", p.report().Outcome, protocol.Returned)
}

func TestStopLetsTheCommandEnd(t *testing.T) {
	p := startPod(t)
	// The script dies at once. Its child still gets to finish.
	p.assign(script(`sh -c 'trap "echo last words > file; reprise note bye; exit 0" TERM; echo ready; while :; do sleep 0.01; done'; true`))
	p.awaitConsole("ready")
	p.terminate()
	report := p.report()
	equal(t, "outcome", report.Outcome, protocol.Interrupted)
	equal(t, "files", p.files(report.Files), map[string]string{"file": "last words\n"})
	equal(t, "notes", report.Notes, []string{"bye"})
	equal(t, "leaving", p.held.Leaving, true)
	p.dismiss()
}

func TestStopWithoutTimeToSave(t *testing.T) {
	for name, c := range map[string]struct {
		ending  string
		outcome protocol.Outcome
	}{
		"a command that ignores it": {"trap '' TERM; echo ready; " + idle, protocol.Interrupted},
		"a success":                 {"echo ready", protocol.Unsaved},
	} {
		t.Run(name, func(t *testing.T) {
			p := startPod(t, withGrace(300*time.Millisecond))
			p.answerWith(protocol.RoutePutBlob, http.StatusServiceUnavailable)
			p.assign(script("seq 1000 | tee file; " + c.ending))
			p.awaitConsole("ready")
			if c.outcome == protocol.Unsaved {
				receive(t, p.progress)
			}
			p.terminate()
			report := p.report()
			equal(t, "outcome", report.Outcome, c.outcome)
			equal(t, "files", report.Files, nil)
			equal(t, "out of time", report.OutOfTime, true)
			contains(t, report.Message, "grace period ran out")
			contains(t, p.text(report.Log), "1000\nready\n")
		})
	}
}
