---
# Reading checkpoints is also what opens a run's logs and files. No user writes them.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: reprise-view
  labels:
    rbac.authorization.k8s.io/aggregate-to-view: "true"
rules:
  - apiGroups: [reprise.dev]
    resources: [workflowruns, runcheckpoints]
    verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: reprise-edit
  labels:
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
    rbac.authorization.k8s.io/aggregate-to-admin: "true"
rules:
  - apiGroups: [reprise.dev]
    resources: [workflowruns]
    verbs: [get, list, watch, create, update, patch, delete, deletecollection]
  - apiGroups: [reprise.dev]
    resources: [runcheckpoints]
    verbs: [get, list, watch]
---
# Anyone may knock at the gateway. It answers those who prove that they can read a run's checkpoints,
# and takes the files of an import from those who prove that they can change the run.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: reprise-gateway-proxy
rules:
  - apiGroups: [""]
    resources: [services/proxy]
    resourceNames: ["https:reprise-gateway:https"]
    verbs: [get, update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: reprise-gateway-proxy
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: reprise-gateway-proxy
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: system:authenticated
