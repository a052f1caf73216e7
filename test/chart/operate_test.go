package chart

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/manager"
	"github.com/reprise-dev/reprise/internal/plugin/operate"
	"github.com/reprise-dev/reprise/internal/plugin/remote"
	"github.com/reprise-dev/reprise/internal/plugin/ui"
	"github.com/reprise-dev/reprise/internal/plugin/view"
	"github.com/reprise-dev/reprise/internal/protocol"
	"github.com/reprise-dev/reprise/test/rig"
)

// The flags that make a person a member of the groups in docs/reference/approvals.md.
const (
	inTeam    = " --as-group team"
	inRelease = inTeam + " --as-group release"
)

// patches returns what the API server says to a person's merge patch of the run "run".
func (p person) patches(flags, patch string) string {
	output, _ := space.Try("kubectl patch wfr run --type merge --patch-file /dev/stdin --as "+string(p)+flags, patch)
	return output
}

// creates returns what the API server would say to a new run from a member of the team.
func (p person) creates(metadata, spec string) string {
	output, _ := space.Try("kubectl create --dry-run=server -f - --as "+string(p)+inTeam, rig.Manifest("new"+metadata, spec))
	return output
}

// presses has a person's web page carry out one of a pause's commands, and returns the reply.
func (p person) presses(ctx context.Context, pause, purpose string, groups ...string) string {
	GinkgoHelper()
	return p.callsPage(ctx, http.MethodPost, "runs/"+space.Namespace+"/run/act", fmt.Sprintf(`{"pause":%q,"purpose":%q}`, pause, purpose), groups...)
}

// callsPage returns the reply of the server of a person's web page.
func (p person) callsPage(ctx context.Context, method, path, body string, groups ...string) string {
	GinkgoHelper()
	config := p.config()
	config.Impersonate.Groups = groups
	connection, err := remote.Connect(config)
	Expect(err).NotTo(HaveOccurred())
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	server, err := ui.Listen(ctx, operate.Runs{Source: view.Source{Cluster: connection}}, ui.Options{Namespace: space.Namespace})
	Expect(err).NotTo(HaveOccurred())
	go func() { _ = server.Serve(ctx) }() // a failure shows in the request
	request, err := http.NewRequestWithContext(ctx, method, server.URL()+"api/"+path, strings.NewReader(body))
	Expect(err).NotTo(HaveOccurred())
	response, err := http.DefaultClient.Do(request)
	Expect(err).NotTo(HaveOccurred())
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	Expect(err).NotTo(HaveOccurred())
	return string(reply)
}

var _ = Describe("Approvers and operators, set up as in the docs,", func() {
	const eve, ada, kim = person("eve"), person("ada"), person("kim")
	var run *rig.Run
	question := func() v1alpha1.Pause { return run.Pauses(v1alpha1.ReasonDecisionRequired) }
	entry := func(fields string) string {
		return fmt.Sprintf("spec: {resume: [{pause: %s, %s}]}", question().ID, fields)
	}

	BeforeEach(func(ctx context.Context) {
		install("--set watchNamespace=" + space.Namespace)
		const deleteService = "command kubectl delete service " + protocol.ServiceName + " -n " + ownNamespace
		space.Sh(deleteService)
		address, err := plane.ExposeGateway(ctx, ownNamespace)
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(func() { space.Sh(deleteService) })
		runManager(manager.Options{Store: GinkgoT().TempDir(), RunnerImage: "reprise", Namespace: ownNamespace, WatchNamespace: space.Namespace, GatewayBindAddress: address})

		blocks := regexp.MustCompile("(?s)```(?:yaml|sh)\n(.*?)```").FindAllStringSubmatch(read("docs/reference/approvals.md"), -1)
		space.Apply(blocks[0][1])
		space.Sh(blocks[1][1])
		// The API server takes a moment to load the bindings and the policies.
		Eventually(eve.creates).WithArguments("", "template: other").Should(ContainSubstring("needs the verb start on the template other"))
		Eventually(eve.creates).WithArguments("", "template: ship").Should(ContainSubstring("created"))
		eve.exits(75, "run --template ship --name run --input version=2 --label team=a"+inTeam)
		run = space.Run("run")
		Eventually(eve.patches).WithArguments(inTeam+" --dry-run=server", entry("choice: ship, by: ada")).Should(ContainSubstring("must be your own name, eve"))
	})

	It("count only approvers' answers, from kubectl, the plugin and the page", func(ctx context.Context) {
		By("refusing a group that the writer is not in")
		Expect(eve.patches(inTeam, entry("choice: ship, by: eve, group: release"))).To(ContainSubstring("must be one that eve belongs to"))
		Expect(eve.exits(78, "resume run --choice ship --by ada"+inTeam)).To(ContainSubstring("must be your own name"))

		By("rejecting everyone else, an administrator included")
		for _, fields := range []string{"choice: ship", "choice: ship, by: eve", "choice: ship, by: eve, group: team"} {
			Expect(eve.patches(inTeam, entry(fields))).To(ContainSubstring("patched"))
		}
		Expect(person("root").patches(" --as-group system:masters", entry("choice: ship, by: root"))).To(ContainSubstring("patched"))
		question()
		Expect(eve.exits(65, "resume run --choice ship --inspect"+inTeam)).To(ContainSubstring("would be refused (NotApprover)"))
		Expect(eve.exits(65, "resume run --choice ship"+inTeam)).To(ContainSubstring("NotApprover"))
		Expect(eve.presses(ctx, question().ID, "choose ship", "team")).To(ContainSubstring("needs the same answer from 2 people"))
		Expect(eve.callsPage(ctx, http.MethodGet, "runs/"+space.Namespace+"/run", "", "team")).To(SatisfyAll(
			ContainSubstring("You are not among this question's approvers."), ContainSubstring(`"change":true,"files":false,"confined":true`)))
		Expect(eve.callsPage(ctx, http.MethodGet, "namespaces/"+space.Namespace+"/templates", "", "team")).To(ContainSubstring(`"mayStart":true`))
		Expect(eve.callsPage(ctx, http.MethodPost, "runs/"+space.Namespace+"/run/fork", "{}", "team")).To(HavePrefix("the role reprise-operate may not write spec.parent"))
		Expect(run.Get().Status.Resumes).To(SatisfyAll(HaveLen(6), HaveEach(HaveField("Reason", v1alpha1.ReasonNotApprover))))

		By("counting each approver once")
		printed := strings.TrimPrefix(strings.ReplaceAll(question().Commands[0].Run, "'", ""), "kubectl reprise ")
		Expect(kim.exits(75, printed+inRelease)).To(ContainSubstring("kim has answered ship"))
		Expect(kim.patches(inRelease, entry("choice: ship, by: kim, group: release"))).To(ContainSubstring("patched"))
		Expect(question().Approvals).To(HaveLen(1))
		Expect(ada.exits(75, "resume run --choice drop"+inTeam)).To(ContainSubstring("stays open"))
		Expect(question().Approvals).To(Equal([]v1alpha1.Approval{{By: "kim", Choice: "ship"}, {By: "ada", Choice: "drop"}}))
		Expect(run.Get().Status.Steps[2].Attempts).To(BeZero())
		Expect(person("lee").presses(ctx, question().ID, "choose ship", "team", "release")).To(ContainSubstring("1 step reused"))
		Expect(rig.Message(run.Succeeds())).To(ContainSubstring("approve (ship, by kim and lee)"))
		Expect(run.Get().Status.Steps[2].Result).To(Equal(v1alpha1.OriginRan))

		By("asking again in an editor's fork")
		Expect(bind("reprise-edit").exits(75, "fork run --name again")).To(ContainSubstring("Deploy this?"))
	})

	It("keep an operator from every field that is not on the list", func() {
		const refused = "the role reprise-operate may not write "
		var fields, names []string
		for field, value := range map[string]string{
			"defaults": "{image: mine}", "hooks": "[{name: h, events: [started], run: mine}]", "templates": "[{name: t}]", "set": "{defaults.image: inputs.version}",
			"git": "{url: mine}", "anchors": "[{name: a, read: mine}]", "services": "[{name: s, image: mine}]", "budget": "{usd: 100}", "cacheScope": "default",
			"clean": "true", "purge": "true", "ttlAfterFinished": "1s", "workspace": "{exclude: [app]}", "locks": "[{name: l}]",
		} {
			fields, names = append(fields, field+": "+value), append(names, "spec."+field)
		}
		named := regexp.MustCompile(`spec\.\w+`)
		for _, reply := range []string{eve.creates("", "template: ship\n"+strings.Join(fields, "\n")), eve.patches(inTeam, "spec: {"+strings.Join(fields, ", ")+"}")} {
			Expect(reply).To(ContainSubstring(refused))
			Expect(named.FindAllString(reply, -1)).To(ConsistOf(names))
		}
		// With the right to exec, only the operator's policy is left to refuse a shell that keeps files.
		space.Sh("kubectl create role exec --verb create --resource pods/exec; kubectl create rolebinding exec --role exec --user eve")
		Eventually(eve.patches).WithArguments(inTeam, "spec: {debug: [{id: abcdefgh, path: build, keep: true, by: eve}]}").Should(ContainSubstring(refused + "spec.debug"))
		Expect(eve.creates("", "steps: [{name: a, image: mine, run: mine}]")).To(ContainSubstring(refused + "spec.steps"))
		Expect(eve.creates("", "template: ship\nparent: {name: run}")).To(ContainSubstring(refused + "spec.parent"))
		Expect(eve.creates("", "template: cluster/ship")).To(ContainSubstring("needs the verb start"))
		Expect(eve.creates(", labels: {reprise.dev/run: x}", "template: ship")).To(ContainSubstring(refused + "the label reprise.dev/run"))
		Expect(eve.creates(", finalizers: [example.com/x]", "template: ship")).To(ContainSubstring(refused + "metadata.finalizers"))
		for what, patch := range map[string]string{
			"spec.template": "spec: {template: other}", "spec.inputs": "spec: {inputs: null}",
			"metadata.labels": "metadata: {labels: {team: b}}", "metadata.annotations": "metadata: {annotations: {a: b}}",
			"metadata.ownerReferences":         "metadata: {ownerReferences: [{apiVersion: v1, kind: Pod, name: gone, uid: gone}]}",
			"the resume option adopt":          entry("adopt: true"),
			"the resume option import.outputs": entry("import: {source: me, outputs: {a: b}}"),
			"the resume option import.files":   entry("import: {source: me, files: {size: 1, digest: " + strings.Repeat("a", 64) + "}}"),
		} {
			Expect(eve.patches(inTeam, patch)).To(ContainSubstring(refused + what))
		}
		for _, what := range []string{
			"delete wfr", "patch wfr --subresource status", "create runtemplates", "patch runtemplates", "create runtriggers.reprise.dev", "create runcheckpoints",
			"get runfiles.gateway.reprise.dev --subresource proxy", "update runfiles.gateway.reprise.dev --subresource proxy", "create pods",
		} {
			Expect(space.Sh("kubectl auth can-i --as eve"+inTeam+" "+what+" 2> /dev/null || :")).To(Equal("no\n"), what)
		}
		Expect(run.Get().Generation).To(BeEquivalentTo(1))

		By("leaving an editor in the team their rights, and the operator theirs on what the editor wrote")
		editor := bind("reprise-edit")
		Expect(editor.creates("", "steps: [{name: a, image: mine, run: mine}]")).To(ContainSubstring("created"))
		Expect(editor.patches(inTeam, "metadata: {annotations: {a: b}}\nspec: {budget: {usd: 1}, resume: [{pause: old, adopt: true}]}")).To(ContainSubstring("patched"))
		Expect(eve.exits(0, "suspend run --reason freeze --until 1h"+inTeam)).To(ContainSubstring("freeze"))
		eve.exits(75, "resume run --pause "+run.Await(HaveField("Pauses", HaveLen(2))).Pauses[1].ID+inTeam)
		Expect(run.Get().Spec.SuspendUntil).To(BeNil())
		eve.exits(75, "resume run --from build"+inTeam)
		eve.exits(0, "note run careful"+inTeam)
		eve.exits(0, "cancel run"+inTeam)

		By("keeping an operator from going on with a deleted run's work, which may have been approved")
		space.Sh("kubectl delete wfr run")
		output, err := space.Try("kubectl create -f - --as eve"+inTeam, rig.Manifest("run", "{template: ship, inputs: {version: '2'}}"))
		Expect(err).NotTo(HaveOccurred(), output)
		left := run.Pauses(v1alpha1.ReasonCheckpointExists).ID
		Expect(eve.patches(inTeam, "spec: {resume: [{pause: "+left+"}]}")).To(ContainSubstring("may only start fresh"))
		Expect(eve.exits(75, "resume run --fresh"+inTeam)).To(ContainSubstring("Deploy this?"))
		for range 2 {
			output, err = space.Try("kubectl apply -f - --as eve"+inTeam, rig.Manifest("dry", "{template: ship, inputs: {version: '3'}, dryRun: true}"))
			Expect(err).NotTo(HaveOccurred(), output)
		}
	})
})

var _ = Describe("A chart without admission policies", func() {
	It("has no role reprise-operate, and tells the manager that names prove nothing", func() {
		made := objects(render + "--set admission.enabled=false")
		Expect(made).NotTo(HaveKey("ClusterRole/reprise-operate"))
		Expect(rig.JSON(made["Deployment/reprise-manager"])).To(ContainSubstring("--names-unverified"))
	})
})
