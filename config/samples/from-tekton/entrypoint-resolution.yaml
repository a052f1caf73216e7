# The four ways to start an image whose entrypoint is a shell.
apiVersion: reprise.dev/v1alpha1
kind: WorkflowRun
metadata: {name: entrypoint-resolution}
spec:
  defaults: {image: "bash:5"}
  steps:
    - {name: default, args: []}
    - {name: args, args: [-c, echo hello]}
    - {name: script, run: echo hello}
    - {name: command, command: [sh, -c], args: [echo hello]}
