---
# Status, history, logs, and the outputs that hold no Secret's value. No user writes checkpoints.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: reprise-view
  labels:
    rbac.authorization.k8s.io/aggregate-to-view: "true"
rules:
  - apiGroups: [reprise.dev]
    resources: [workflowruns, runcheckpoints, runtemplates, clusterruntemplates, runtriggers, runnerpools]
    verbs: [get, list, watch]
  - apiGroups: [reprise.dev]
    resources: [runlocktables]
    verbs: [get, list, watch]
  - apiGroups: [gateway.reprise.dev]
    resources: [runlogs/proxy, caches/proxy, stores/proxy]
    verbs: [get]
---
# Also files and secret outputs, for someone who is to change nothing.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: reprise-files
rules:
  - apiGroups: [reprise.dev]
    resources: [workflowruns, runcheckpoints, runtemplates, clusterruntemplates, runtriggers, runnerpools]
    verbs: [get, list, watch]
  - apiGroups: [reprise.dev]
    resources: [runlocktables]
    verbs: [get, list, watch]
  - apiGroups: [gateway.reprise.dev]
    resources: [runlogs/proxy, runfiles/proxy, caches/proxy, stores/proxy]
    verbs: [get]
---
# Also changes to runs, RunTemplates and RunTriggers, and the upload of an import's files. No role writes ClusterRunTemplates.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: reprise-edit
  labels:
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
    rbac.authorization.k8s.io/aggregate-to-admin: "true"
rules:
  - apiGroups: [reprise.dev]
    resources: [workflowruns, runtemplates, runtriggers, runnerpools]
    verbs: [get, list, watch, create, update, patch, delete, deletecollection]
  - apiGroups: [reprise.dev]
    resources: [runnerpools/scale]
    verbs: [get, update, patch]
  - apiGroups: [reprise.dev]
    resources: [runcheckpoints, clusterruntemplates]
    verbs: [get, list, watch]
  - apiGroups: [reprise.dev]
    resources: [runlocktables]
    verbs: [get, list, watch, patch]
  - apiGroups: [gateway.reprise.dev]
    resources: [runlogs/proxy, stores/proxy]
    verbs: [get]
  - apiGroups: [gateway.reprise.dev]
    resources: [runfiles/proxy]
    verbs: [get, update]
  - apiGroups: [gateway.reprise.dev]
    resources: [caches/proxy]
    verbs: [get, delete]
---
# A RoleBinding grants nothing outside its namespace, so its users need a ClusterRoleBinding to this to list ClusterRunTemplates.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: reprise-cluster-templates
rules:
  - apiGroups: [reprise.dev]
    resources: [clusterruntemplates]
    verbs: [get, list, watch]
