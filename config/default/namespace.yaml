apiVersion: v1
kind: Namespace
metadata:
  name: reprise-system
  labels:
    pod-security.kubernetes.io/enforce: restricted
