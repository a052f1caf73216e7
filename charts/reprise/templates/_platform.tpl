{{- /* "true" if the platform gives each pod its user and group. */}}
{{- define "reprise.assignedUsers" -}}
{{- $value := toString .Values.assignedUsers }}
{{- if or (eq $value "true") (and (ne $value "false") (.Capabilities.APIVersions.Has "security.openshift.io/v1")) }}true{{ end }}
{{- end }}

{{- /* The security context of a pod of the chart. */}}
{{- define "reprise.podSecurityContext" -}}
{{- if include "reprise.assignedUsers" . }}
{{- omit .Values.podSecurityContext "fsGroup" "runAsUser" "runAsGroup" | toYaml }}
{{- else }}
{{- toYaml .Values.podSecurityContext }}
{{- end }}
{{- end }}

{{- /* The port of the gateway in the manager's pod. An upgrade with --reuse-values has no value for it, and keeps the old one. */}}
{{- define "reprise.gatewayPort" -}}
{{- (.Values.gateway).port | default 8443 }}
{{- end }}
