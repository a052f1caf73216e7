# onError: continue. A step writes a result and fails, and the next one reads it from last.outputs.
apiVersion: reprise.dev/v1alpha1
kind: WorkflowRun
metadata: {name: ignore-step-error}
spec:
  defaults: {image: "busybox:1.35"}
  steps:
    - name: write
      allowFailure: true
      run: echo 123 > "$REPRISE_OUTPUTS/number"; exit 11
    - name: read
      with: {NUMBER: steps.write.last.outputs.number}
      run: echo "$NUMBER"
