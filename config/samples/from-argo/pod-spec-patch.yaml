# podSpecPatch: set takes a CPU limit from an input. The step prints its limit in millicores.
apiVersion: reprise.dev/v1alpha1
kind: WorkflowRun
metadata: {name: pod-spec-patch}
spec:
  inputs: {cpu: 100m}
  steps:
    - name: limited
      image: "busybox:1.35"
      set: {resources.limits.cpu: inputs.cpu}
      env: [{name: LIMIT, valueFrom: {resourceFieldRef: {resource: limits.cpu, divisor: 1m}}}]
      run: echo "$LIMIT"
