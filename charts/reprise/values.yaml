# The one image. It runs the manager, and copies the runner into each step's pod.
image:
  repository: reprise
  # The default is the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent

# Pull secrets of the manager's pod, as in [{name: registry}]. A step's pod names its own.
imagePullSecrets: []

# The volume that holds workspaces, logs and large outputs. An uninstall keeps it.
storage:
  size: 20Gi
  # The default is the cluster's default class.
  className: ""
  # A claim to use in place of a new one.
  existingClaim: ""

# The image that checks out spec.git, unless a run names its own. It needs git, and ssh for SSH.
git:
  image: alpine/git:2.49.1

# How long checkpoints and files outlive their deleted run.
retention: 168h

# One replica needs no lease, and without one a manager that crashed is back at once.
leaderElect: false

resources:
  requests:
    cpu: 100m
    memory: 128Mi
  limits:
    memory: 1Gi

podSecurityContext:
  runAsNonRoot: true
  fsGroup: 65532
  # Spares each start a walk over the whole store.
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile:
    type: RuntimeDefault

podAnnotations: {}
nodeSelector: {}
tolerations: []
affinity: {}
