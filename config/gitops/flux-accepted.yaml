# Ready once Reprise has accepted the specs of its runs, however long they take and however they end.
# Set sourceRef and path.
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: runs
  namespace: flux-system
spec:
  sourceRef: {kind: GitRepository, name: flux-system}
  path: ./runs
  interval: 10m
  retryInterval: 1m
  prune: true
  wait: true
  timeout: 2m
  healthCheckExprs:
    - apiVersion: reprise.dev/v1alpha1
      kind: WorkflowRun
      # These pauses say that what is in git is not what runs.
      failed: >-
        has(status.pauses) &&
        status.pauses.exists(p, p.reason in ['SpecChanged', 'InvalidSpec', 'CheckpointExists', 'Quarantined'])
      # A run can be cancelled before any spec is accepted.
      current: has(status.revision) || (has(status.reason) && status.reason == 'Cancelled')
