# workingDir: folders that the image lacks are made. Only one inside the workspace is saved.
apiVersion: reprise.dev/v1alpha1
kind: WorkflowRun
metadata: {name: workingdir}
spec:
  defaults: {image: "busybox:1.35"}
  steps:
    - {name: inside, workingDir: src, run: basename "$PWD"}
    - {name: outside, workingDir: /a/path/too/far, run: pwd}
