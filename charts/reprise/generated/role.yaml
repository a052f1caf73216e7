---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: reprise-manager
rules:
- apiGroups:
  - ""
  resourceNames:
  - extension-apiserver-authentication
  resources:
  - configmaps
  verbs:
  - get
- apiGroups:
  - ""
  resources:
  - configmaps
  - namespaces
  - nodes
  verbs:
  - get
- apiGroups:
  - ""
  resources:
  - events
  verbs:
  - list
- apiGroups:
  - ""
  resourceNames:
  - kube-system
  resources:
  - namespaces
  verbs:
  - get
- apiGroups:
  - ""
  resources:
  - pods
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - watch
- apiGroups:
  - ""
  resources:
  - services
  verbs:
  - create
  - get
- apiGroups:
  - apiregistration.k8s.io
  resourceNames:
  - v1alpha1.gateway.reprise.dev
  resources:
  - apiservices
  verbs:
  - create
  - delete
  - get
  - patch
- apiGroups:
  - authentication.k8s.io
  resources:
  - tokenreviews
  verbs:
  - create
- apiGroups:
  - events.k8s.io
  resources:
  - events
  verbs:
  - create
  - patch
- apiGroups:
  - rbac.authorization.k8s.io
  resourceNames:
  - reprise-manager
  resources:
  - clusterroles
  verbs:
  - get
- apiGroups:
  - reprise.dev
  resources:
  - clusterruntemplates
  - runnerpools
  - runtemplates
  - runtriggers
  verbs:
  - get
  - list
  - watch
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
  - update
- apiGroups:
  - reprise.dev
  resources:
  - runlocktables
  verbs:
  - create
  - get
  - list
  - watch
- apiGroups:
  - reprise.dev
  resources:
  - runlocktables/status
  - runtriggers/status
  verbs:
  - update
- apiGroups:
  - reprise.dev
  resources:
  - runnerpools/status
  - workflowruns/status
  verbs:
  - patch
- apiGroups:
  - reprise.dev
  resources:
  - workflowruns
  verbs:
  - create
  - delete
  - get
  - list
  - watch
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
  - events
  verbs:
  - create
  - patch
- apiGroups:
  - ""
  resources:
  - secrets
  verbs:
  - create
- apiGroups:
  - ""
  resourceNames:
  - reprise-gateway-ca
  resources:
  - secrets
  verbs:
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
