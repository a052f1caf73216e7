# A step that begins only when its slow sidecar is ready.
apiVersion: reprise.dev/v1alpha1
kind: WorkflowRun
metadata: {name: sidecar-ready}
spec:
  steps:
    - name: read
      image: "busybox:1.35"
      volumeMounts: [{name: shared, mountPath: /shared}]
      pod:
        volumes: [{name: shared, emptyDir: {}}]
        sidecars:
          - name: slow
            image: "busybox:1.35"
            command: [sh, -c, "trap exit TERM; sleep 5; echo ready > /shared/state; sleep 86400 & wait"]
            readinessProbe: {exec: {command: [test, -s, /shared/state]}, periodSeconds: 1}
            volumeMounts: [{name: shared, mountPath: /shared}]
      run: cat /shared/state
