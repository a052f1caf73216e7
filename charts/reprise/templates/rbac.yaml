{{- /* A role of the manager and its binding. Without a namespace they are cluster-wide. */}}
{{- define "reprise.grant" }}
{{- $kind := ternary "Role" "ClusterRole" (hasKey .metadata "namespace") }}
{{- $_ := set .metadata "labels" (include "reprise.labels" .root | fromYaml) }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
metadata: {{- toYaml .metadata | nindent 2 }}
rules: {{- toYaml .rules | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata: {{- toYaml .metadata | nindent 2 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: {{ $kind }}
  name: {{ .metadata.name }}
subjects:
  - kind: ServiceAccount
    name: reprise-manager
    namespace: {{ .root.Release.Namespace }}
{{- end -}}

apiVersion: v1
kind: ServiceAccount
metadata:
  name: reprise-manager
  namespace: {{ .Release.Namespace }}
  labels: {{- include "reprise.labels" . | nindent 4 }}
  {{- with .Values.serviceAccount.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}

{{- /* The file holds a ClusterRole, and a Role for what the manager needs only in its own namespace. */}}
{{- range .Files.Get "generated/role.yaml" | trimPrefix "---\n" | splitList "\n---\n" }}
{{- $role := fromYaml . }}
{{- $metadata := dict "name" "reprise-manager" }}
{{- $rules := $role.rules }}
{{- if eq $role.kind "Role" }}
  {{- $_ := set $metadata "namespace" $.Release.Namespace }}
{{- else if $.Values.watchNamespace }}
  {{- /* Only what belongs to no namespace, or is a single named object, stays in the ClusterRole. */}}
  {{- $rules = list }}
  {{- $local := list }}
  {{- range $rule := $role.rules }}
    {{- range $rule.resources }}
      {{- $single := merge (dict "resources" (list .)) $rule }}
      {{- if or (has . (list "clusterruntemplates" "nodes" "tokenreviews")) $rule.resourceNames }}
        {{- $rules = append $rules $single }}
      {{- else }}
        {{- $local = append $local $single }}
      {{- end }}
    {{- end }}
  {{- end }}
  {{- include "reprise.grant" (dict "root" $ "rules" $local "metadata" (dict "name" "reprise-manager-runs" "namespace" $.Values.watchNamespace)) }}
{{- end }}
{{- include "reprise.grant" (dict "root" $ "rules" $rules "metadata" $metadata) }}
{{- end }}
