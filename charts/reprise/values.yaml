# The one image. It runs the manager, and copies the runner into each step's pod.
image:
  repository: reprise
  # The default is the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
  # Have pods mount the runner in place of copying it, so that they start sooner. Every node must support image volumes.
  mountRunner: false

# Pull secrets of the manager's pod, as in [{name: registry}]. A step's pod names its own.
imagePullSecrets: []

# The store, which holds workspaces, logs and large outputs. An uninstall keeps it.
storage:
  # An s3://, gs:// or azblob:// URL. With one there is no volume, and the next three values are unused.
  url: ""
  size: 20Gi
  # The default is the cluster's default class.
  className: ""
  # A claim to use in place of a new one.
  existingClaim: ""
  # A label, such as restore-1, that makes this cluster the owner of the volume or bucket. Each label does so
  # only once, so it can stay set. Give a new one with each restore.
  takeOver: ""
  # The PEM of a private CA that has signed the bucket's server. The public CAs stay trusted.
  ca: ""
  # The most that the runs of one namespace hold, such as 50Gi. The default is half of the volume, and 1Ti of a bucket.
  namespaceLimit: ""
  # Other limits for some namespaces, as in {genomics: 2Ti}.
  namespaceLimits: {}

# Caches and memoized results, which lie in the store.
cache:
  # The most that one namespace keeps. The least recently used go first, and sooner if the volume is nearly full.
  sizeLimit: 5Gi

# The image that checks out spec.git, unless a run names its own. It needs git, and ssh for SSH.
git:
  image: docker.io/alpine/git:2.49.1

gateway:
  # The port of the manager's pod, which the API server must reach. A private GKE cluster lets it reach only this one and 443.
  # On EKS Fargate, where the kubelet has it, choose another. The Service's port is always 8443.
  port: 10250

# Whether the platform gives each pod its user and group, and refuses one that names them. By default that is so on OpenShift.
assignedUsers: auto

# How long checkpoints and files outlive their deleted run.
retention: 168h

# How long after a run's end its checkpoints move from etcd into the store. At least 10s; 0 is never.
compactAfter: 45s

# More than one needs storage.url. One leads, and the others stand by.
replicas: 1

# More than one replica always elects. One needs no lease, and without it is back at once after a crash.
leaderElect: false

# The only namespace whose runs the manager serves and has rights to. The default is all.
watchNamespace: ""

# debug, info or error.
logLevel: info

crds:
  # Turn this off if something else installs and upgrades them.
  enabled: true

# The policies that hold `by` in a resume entry to the name of whoever writes it, and confine the role
# reprise-operate. Without them there is no such role, and no question with approvers can be answered.
admission:
  enabled: true
  # Refuse an entry that names nobody, as the `kubectl patch` lines in a run's status do.
  requireName: false
  # Callers that may give any name, such as system:serviceaccount:flux-system:kustomize-controller.
  delegates:
    users: []
    groups: []

# The web page for a team, as the Service reprise-ui. It has no rights, and acts with each viewer's own token.
# Put HTTPS in front of it.
ui:
  enabled: false
  # Where people open it, as in https://reprise.example.com. Hooks get links to it in event.url.
  url: ""
  replicas: 1
  resources:
    requests:
      cpu: 50m
      memory: 128Mi
    limits:
      memory: 1Gi

# The first two need the Prometheus operator's CRDs. Labels are for whatever selects the object.
metrics:
  serviceMonitor:
    enabled: false
    labels: {}
  alerts:
    enabled: false
    labels: {}
  dashboard:
    enabled: false
    labels:
      grafana_dashboard: "1"

networkPolicy:
  enabled: false
  # Where the API server's proxy connects from, as in [{ipBlock: {cidr: 10.0.0.0/28}}]. The plugin's
  # logs and files come that way, so until this is set the gateway's port stays open to all.
  apiServerFrom: []
  # Who may read /metrics. The default is every pod.
  metricsFrom:
    - namespaceSelector: {}
  # Namespaces that deny egress by default. Each gets a policy that lets steps reach the gateway.
  egressNamespaces: []

serviceAccount:
  # Such as those of a cloud's workload identity.
  annotations: {}

# For the manager's container, such as a bucket's credentials.
env: []
envFrom: []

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

podLabels: {}
podAnnotations: {}
nodeSelector:
  kubernetes.io/os: linux
tolerations: []
affinity: {}
