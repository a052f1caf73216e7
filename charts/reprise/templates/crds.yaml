{{- /* Helm never upgrades what is in crds/, so these are templates. Deleting one would delete every run. */}}
{{- if .Values.crds.enabled }}
{{- range $path, $_ := .Files.Glob "generated/reprise.dev_*.yaml" }}
{{- $crd := $.Files.Get $path | fromYaml }}
{{- $_ := merge $crd.metadata.annotations (include "reprise.keep" $ | fromYaml) }}
{{- $_ := set $crd.metadata "labels" (include "reprise.labels" $ | fromYaml) }}
---
{{ toYaml $crd }}
{{- end }}
{{- end }}
