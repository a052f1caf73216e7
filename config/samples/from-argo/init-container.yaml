# An init container that shares an emptyDir with the step.
apiVersion: reprise.dev/v1alpha1
kind: WorkflowRun
metadata: {name: init-container}
spec:
  steps:
    - name: main
      image: "busybox:1.35"
      volumeMounts: [{name: shared, mountPath: /shared}]
      pod:
        volumes: [{name: shared, emptyDir: {}}]
        initContainers:
          - name: first
            image: "busybox:1.35"
            command: [sh, -c, "echo hello > /shared/greeting"]
            volumeMounts: [{name: shared, mountPath: /shared}]
      run: cat /shared/greeting; echo bye
