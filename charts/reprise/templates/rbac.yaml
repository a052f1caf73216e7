apiVersion: v1
kind: ServiceAccount
metadata:
  name: reprise-manager
  namespace: {{ .Release.Namespace }}
  labels: {{- include "reprise.labels" . | nindent 4 }}
{{- /* The file holds a ClusterRole, and a Role for what the manager needs only in its own namespace. */}}
{{- range .Files.Get "generated/role.yaml" | trimPrefix "---\n" | splitList "\n---\n" }}
{{- $role := fromYaml . }}
{{- $metadata := dict "name" "reprise-manager" "labels" (include "reprise.labels" $ | fromYaml) }}
{{- if eq $role.kind "Role" }}
{{- $_ := set $metadata "namespace" $.Release.Namespace }}
{{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $role.kind }}
metadata: {{- toYaml $metadata | nindent 2 }}
rules: {{- toYaml $role.rules | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $role.kind }}Binding
metadata: {{- toYaml $metadata | nindent 2 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: {{ $role.kind }}
  name: reprise-manager
subjects:
  - kind: ServiceAccount
    name: reprise-manager
    namespace: {{ $.Release.Namespace }}
{{- end }}
