# continueOn: a later step reads the exit code of one that failed.
apiVersion: reprise.dev/v1alpha1
kind: WorkflowRun
metadata: {name: exit-code-output-variable}
spec:
  defaults: {image: "busybox:1.35"}
  steps:
    - {name: fail, allowFailure: true, run: exit 123}
    - {name: report, with: {CODE: steps.fail.exitCode}, run: echo "it exited with $CODE"}
