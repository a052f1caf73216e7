# d runs because b failed. The failure of e holds g back and, once the rest is done, ends the run.
apiVersion: reprise.dev/v1alpha1
kind: WorkflowRun
metadata: {name: dag-continue-on-fail}
spec:
  defaults: {image: "busybox:1.35"}
  abandonAfter: 0s
  parallelism: 2
  steps:
    - {name: a, run: echo hello}
    - {name: b, needs: [a], allowFailure: true, run: echo failing; exit 1}
    - {name: c, needs: [a], run: echo hello}
    - {name: d, needs: [b, c], when: steps.b.phase == "Failed", run: echo hello}
    - {name: e, needs: [a], run: echo failing; exit 1}
    - {name: f, needs: [a], run: echo hello}
    - {name: g, needs: [e, f], run: echo hello}
