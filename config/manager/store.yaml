apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: reprise-store
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests:
      storage: 20Gi
