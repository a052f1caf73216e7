# One key of a ConfigMap, as a file and as a variable.
apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data: {colour: green}
---
apiVersion: reprise.dev/v1alpha1
kind: WorkflowRun
metadata: {name: configmap}
spec:
  steps:
    - name: read
      image: "busybox:1.35"
      env: [{name: COLOUR, valueFrom: {configMapKeyRef: {name: settings, key: colour}}}]
      volumeMounts: [{name: settings, mountPath: /settings}]
      pod:
        volumes: [{name: settings, configMap: {name: settings}}]
      run: echo "$(cat /settings/colour) $COLOUR"
