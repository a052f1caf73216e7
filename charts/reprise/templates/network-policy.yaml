{{- define "reprise.stepPods" -}}
matchExpressions:
  - {key: reprise.dev/run, operator: Exists}
{{- end }}

{{- if .Values.networkPolicy.enabled -}}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: reprise-manager
  namespace: {{ .Release.Namespace }}
  labels: {{- include "reprise.labels" . | nindent 4 }}
spec:
  podSelector:
    matchLabels: {{- include "reprise.selector" . | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: {{ include "reprise.gatewayPort" $ }}}]
      {{- with .Values.networkPolicy.apiServerFrom }}
      from:
        {{- toYaml . | nindent 8 }}
        # A standby forwards to the leader.
        - podSelector:
            matchLabels: {{- include "reprise.selector" $ | nindent 14 }}
        - podSelector: {{- include "reprise.stepPods" $ | nindent 12 }}
          namespaceSelector:
            {{- with $.Values.watchNamespace }}
            matchLabels: {kubernetes.io/metadata.name: {{ quote . }}}
            {{- else }} {}
            {{- end }}
      {{- end }}
    {{- with .Values.networkPolicy.metricsFrom }}
    - ports: [{port: 8080}]
      from: {{- toYaml . | nindent 8 }}
    {{- end }}
{{- range .Values.networkPolicy.egressNamespaces }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: reprise-steps
  namespace: {{ quote . }}
  labels: {{- include "reprise.labels" $ | nindent 4 }}
spec:
  podSelector: {{- include "reprise.stepPods" $ | nindent 4 }}
  policyTypes: [Egress]
  egress:
    - ports: [{port: {{ include "reprise.gatewayPort" $ }}}]
      to:
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: {{ quote $.Release.Namespace }}}
          podSelector:
            matchLabels: {{- include "reprise.selector" $ | nindent 14 }}
{{- end }}
{{- end }}
