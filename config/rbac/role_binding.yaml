---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: reprise-manager
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: reprise-manager
subjects:
  - kind: ServiceAccount
    name: reprise-manager
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: reprise-manager
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: reprise-manager
subjects:
  - kind: ServiceAccount
    name: reprise-manager
