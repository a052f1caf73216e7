{{- range .Files.Get "generated/user_roles.yaml" | trimPrefix "---\n" | splitList "\n---\n" }}
{{- $object := fromYaml . }}
{{- $_ := set $object.metadata "labels" (merge (include "reprise.labels" $ | fromYaml) ($object.metadata.labels | default dict)) }}
{{- if ne $object.kind "ClusterRole" }}
{{- $_ := set $object.metadata "namespace" $.Release.Namespace }}
{{- end }}
---
{{ toYaml $object }}
{{- end }}
