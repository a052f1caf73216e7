# stepTemplate: a variable in defaults, which one step adds to and one overrides.
apiVersion: reprise.dev/v1alpha1
kind: WorkflowRun
metadata: {name: steptemplate-env-merge}
spec:
  inputs: {extra: foo}
  defaults:
    image: "busybox:1.35"
    env: [{name: SHARED, value: original}]
  steps:
    - {name: add, with: {EXTRA: inputs.extra}, run: echo "$SHARED $EXTRA"}
    - {name: override, env: [{name: SHARED, value: override}], run: echo "$SHARED"}
    - {name: keep, run: echo "$SHARED"}
