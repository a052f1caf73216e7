# A template's activeDeadlineSeconds: the step is stopped, and the run fails.
apiVersion: reprise.dev/v1alpha1
kind: WorkflowRun
metadata: {name: timeouts-step}
spec:
  failFast: true
  steps:
    - {name: sleep, image: "busybox:1.35", timeout: 10s, run: echo 123; sleep 86400}
