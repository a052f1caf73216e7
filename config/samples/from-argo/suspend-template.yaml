# suspend: one question waits for a person, and one expires unless a person answers sooner.
apiVersion: reprise.dev/v1alpha1
kind: WorkflowRun
metadata: {name: suspend-template}
spec:
  defaults: {image: "busybox:1.35"}
  steps:
    - {name: build, run: echo built}
    - {name: approve, ask: {question: "Release it?", choices: [release]}}
    - {name: delay, allowFailure: true, ask: {question: "Release it now?", choices: [now], timeout: 5s}}
    - {name: release, run: echo released}
