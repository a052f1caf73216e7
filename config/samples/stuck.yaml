# A step that fails until someone gives it a file. docs/reference/debug.md looks inside it and mends it:
#   kubectl reprise debug stuck build --keep -- touch config
apiVersion: reprise.dev/v1alpha1
kind: WorkflowRun
metadata:
  name: stuck
spec:
  defaults:
    image: busybox:1.35
  steps:
    - name: build
      run: |
        reprise record kernel="$(uname -r)"
        ls config > build.log 2>&1
