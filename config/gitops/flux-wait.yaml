# Ready once its runs have succeeded, so other Kustomizations can name it in dependsOn.
# Set sourceRef and path, and a timeout that is longer than the runs.
# A resume in git arrives during the wait only with the feature gate CancelHealthCheckOnNewRevision.
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: migration
  namespace: flux-system
spec:
  sourceRef: {kind: GitRepository, name: flux-system}
  path: ./migration
  interval: 10m
  retryInterval: 1m
  prune: true
  wait: true
  timeout: 30m
