---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: reprise-manager
rules:
- apiGroups:
  - ""
  resources:
  - configmaps
  - nodes
  verbs:
  - get
- apiGroups:
  - ""
  resources:
  - events
  verbs:
  - create
  - list
  - patch
- apiGroups:
  - ""
  resources:
  - pods
  verbs:
  - create
  - delete
  - get
  - list
  - watch
- apiGroups:
  - authentication.k8s.io
  resources:
  - tokenreviews
  verbs:
  - create
- apiGroups:
  - reprise.dev
  resources:
  - runcheckpoints
  verbs:
  - create
  - delete
  - deletecollection
  - get
  - list
- apiGroups:
  - reprise.dev
  resources:
  - workflowruns
  verbs:
  - delete
  - get
  - list
  - watch
- apiGroups:
  - reprise.dev
  resources:
  - workflowruns/finalizers
  verbs:
  - update
- apiGroups:
  - reprise.dev
  resources:
  - workflowruns/status
  verbs:
  - patch
  - update
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: reprise-manager
  namespace: reprise-system
rules:
- apiGroups:
  - ""
  resources:
  - secrets
  verbs:
  - create
  - get
- apiGroups:
  - ""
  resources:
  - services
  verbs:
  - get
- apiGroups:
  - coordination.k8s.io
  resources:
  - leases
  verbs:
  - create
  - get
  - update
