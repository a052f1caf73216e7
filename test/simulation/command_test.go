package simulation

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/engine/facts"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/core/tree/treetest"
	"github.com/reprise-dev/reprise/internal/protocol"
	"github.com/reprise-dev/reprise/test/outline"
)

// The names of what a step leaves: its token as an output and in a file of its own, and debris if it fails.
const (
	tokenOutput = "token"
	tokenFile   = "of "
	debrisFile  = "debris"
)

// command is an assignment that is being carried out.
type command struct {
	*protocol.Assignment
	*start
	progress protocol.Progress
	blobs    blobs
	cache    cacheContent
}

func (p *pod) begin(assignment *protocol.Assignment) {
	p.tell("%s begins %s (%d)", p.object.Name, assignment.Title, assignment.Attempt)
	progress := protocol.Progress{Attempt: assignment.Attempt}
	if missing := cmp.Or(p.missingBlob(p.of, assignment.Files), p.missingSession(assignment), p.missingForSelection(assignment)); missing != "" {
		p.sync(&protocol.Report{Progress: progress, Outcome: protocol.Unprepared, Message: "its files are missing", Damaged: missing}, false)
		return
	}
	p.counts["command"]++
	c := &command{Assignment: assignment, start: p.witnessStart(p, assignment), progress: progress, blobs: p.blobsOf(p.of)}
	p.command, c.cache = c, p.restoreCache(p.of, c)
	p.checkLocks(p)
	if c.task.Role == record.RoleStep && c.step.Effect && p.chance(0.5) {
		p.haveEffect(c)
	}
}

func (p *pod) haveEffect(c *command) {
	p.of.happened[c.task] = true
	p.anchor++
}

func (b blobs) files(ref content.Ref) map[string]string {
	files, err := treetest.Files(quiet, b, ref)
	require(err == nil, "lost result: the files of an assignment cannot be read: %v", err)
	return files
}

func (p *pod) save(files map[string]string) *content.Ref {
	if p.command.DiscardFiles {
		return nil
	}
	if p.command.Selection != nil {
		return p.command.saveSelected(files)
	}
	return new(must(treetest.Extend(quiet, p.command.blobs, p.command.Files, files)))
}

// work takes the command a step further.
func (p *pod) work() {
	c := p.command
	switch {
	case p.mishap(2 * p.climate.message):
		p.stray()
	case p.stopping() && p.chance(0.7):
		p.report(&protocol.Report{Outcome: protocol.Interrupted, Message: "the pod was told to stop"})
	case p.mishap(0.25):
		// It takes its time.
	case c.isAgent() && p.mishap(0.4):
		p.savePeriodically()
	case c.task.Role == record.RoleStep && !c.isAgent() && p.mishap(0.1):
		c.progress.Serial++
		c.progress.Usage = map[string]float64{meter: float64(c.progress.Serial)}
		c.progress.SavePoint = p.save(map[string]string{fileOf("saved by ", c.task): "half"})
		p.say(facts.Call{Progress: new(c.progress)})
	case p.limited() && c.task.Role == record.RoleStep && !c.step.Effect && !c.DiscardFiles && p.mishap(0.1):
		p.report(p.exceedLimit())
	case p.mishap(p.climate.command / 2):
		p.report(p.fail())
	default:
		p.report(p.succeed())
	}
}

func (p *pod) report(report *protocol.Report) {
	c := p.command
	if report.Outcome != protocol.Succeeded && c.task.Role == record.RoleStep && !c.step.Effect && report.ExitCode != 75 && !report.OverLimit {
		report.Files = p.save(map[string]string{debrisFile: "left"})
	}
	if c.task.Role == record.RoleStep {
		c.progress.Usage = map[string]float64{meter: float64(c.progress.Serial + 1)}
	}
	if c.isAgent() {
		c.finishAgent(report)
	}
	p.saveCache(c, report)
	report.Progress, report.Duration = c.progress, pick(p.world, time.Millisecond, time.Second)
	p.tell("%s reports %s %d for %s", p.object.Name, report.Outcome, report.ExitCode, c.Title)
	c.report, p.command = report, nil
	p.sync(report, c.LastInPod || p.chance(0.15))
}

func (p *pod) fail() *protocol.Report {
	code := pick(p.world, 1, 1, 1, 1, 75, 127, 139)
	report := &protocol.Report{Outcome: protocol.Failed, ExitCode: code, Message: fmt.Sprint("exit code ", code)}
	if code == 75 && p.command.task.Role == record.RoleStep && p.chance(0.5) {
		report.Pause = &protocol.PauseRequest{Until: time.Now().Add(5 * time.Second)}
	}
	return report
}

func (p *pod) succeed() *protocol.Report {
	c, report := p.command, &protocol.Report{Outcome: protocol.Succeeded}
	switch c.task.Role {
	case record.RoleRead:
		report.Stdout = strconv.Itoa(p.anchor)
	case record.RoleSync:
		report.Files = p.save(map[string]string{"synced": string(c.Inputs[protocol.InputNew])})
	case record.RoleConfirm:
		effect := c.task.As(record.RoleStep)
		if report.Stdout = "yes"; !p.of.happened[effect] {
			// A no is no leave while the effect is still under way.
			underWay := slices.ContainsFunc(p.pods, func(other *pod) bool {
				return other.of == p.of && other.command != nil && other.command.task == effect
			})
			report.Stdout, p.of.spent[effect] = "no", p.of.spent[effect] && underWay
		}
		report.Outputs = map[string]content.Value{tokenOutput: {Text: "confirmed"}}
	case record.RoleShell:
		p.useShell(report)
	case record.RoleStep, record.RoleRecheck:
		p.doStep(report)
	default:
	}
	return report
}

func (p *pod) doStep(report *protocol.Report) {
	c := p.command
	token := tokenOf(c.Script, p.of.ownImage(p.image()), string(c.Inputs[outline.Value]), c.task, c.sees)
	report.Outputs = map[string]content.Value{tokenOutput: {Text: token}}
	if c.Check != nil && p.mishap(0.45) {
		report.Outcome, report.ExitCode, report.Message = protocol.Failed, 1, "exit code 1"
		report.Findings = []protocol.Finding{{ID: pick(p.world, "a", "b", "c"), Message: "wrong", Deferrable: p.chance(0.4)}}
		return
	} else if c.Check != nil {
		p.passes[c.task.As(record.RoleStep)] = append(p.passes[c.task.As(record.RoleStep)], c.blobs.files(c.Files))
		p.reportMemo(report, nil)
		return
	}
	files := map[string]string{fileOf(tokenFile, c.task): token}
	if strings.HasPrefix(c.Script, quarrelsome) {
		files[unseenFile] = c.task.Step
	}
	if len(c.Context.Findings) > 0 && p.chance(0.9) {
		files[fileOf("fixed by ", c.task)] = strconv.Itoa(c.Context.Round)
	}
	if c.step.Effect {
		p.haveEffect(c)
	}
	p.reportMemo(report, files)
	report.Files, p.lastWords = p.save(files), protocol.SucceededMessage(c.Attempt)
}

// image returns the name of the pod's image. A reproduction adds a digest to it.
func (p *pod) image() string {
	name, _, _ := strings.Cut(p.object.Spec.Containers[0].Image, "@")
	return name
}

// ownImage returns the image if the run's spec decides it. A reproduction has those that its parent ran.
func (r *run) ownImage(image string) string {
	if r.state.Reproducing() {
		return ""
	}
	return image
}

func fileOf(prefix string, task record.TaskID) string {
	return prefix + strings.ReplaceAll(task.String(), "/", ".")
}

// tokenOf stands for a step's work: it differs if the script, its settings or the work before it does.
func tokenOf(script, image, value string, task record.TaskID, sees map[string]string) string {
	return string(content.Sum(fmt.Append(nil, script, image, value, task.As(record.RoleStep), sees))[:8])
}
