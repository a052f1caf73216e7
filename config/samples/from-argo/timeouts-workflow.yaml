# A workflow's activeDeadlineSeconds: the run ends with a step that sleeps and one that fits no node.
apiVersion: reprise.dev/v1alpha1
kind: WorkflowRun
metadata: {name: timeouts-workflow}
spec:
  defaults: {image: "busybox:1.35"}
  deadline: 30s
  steps:
    - {name: sleep, command: [sleep, "86400"]}
    - name: nowhere
      needs: []
      pod: {nodeSelector: {kubernetes.io/arch: none}}
      command: ["true"]
