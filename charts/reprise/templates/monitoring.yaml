{{- $labels := include "reprise.labels" . | fromYaml -}}
apiVersion: v1
kind: Service
metadata:
  name: reprise-metrics
  namespace: {{ .Release.Namespace }}
  labels: {{- include "reprise.labels" . | nindent 4 }}
    app.kubernetes.io/component: metrics
spec:
  selector: {{- include "reprise.selector" . | nindent 4 }}
  ports:
    - name: metrics
      port: 8080
      targetPort: metrics
{{- if .Values.metrics.serviceMonitor.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: reprise
  namespace: {{ .Release.Namespace }}
  labels: {{- merge dict $labels .Values.metrics.serviceMonitor.labels | toYaml | nindent 4 }}
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: reprise
      app.kubernetes.io/component: metrics
  endpoints:
    - port: metrics
{{- end }}
{{- if .Values.metrics.alerts.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: reprise
  namespace: {{ .Release.Namespace }}
  labels: {{- merge dict $labels .Values.metrics.alerts.labels | toYaml | nindent 4 }}
spec: {{- .Files.Get "files/alerts.yaml" | nindent 2 }}
{{- end }}
{{- if .Values.metrics.dashboard.enabled }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: reprise-dashboard
  namespace: {{ .Release.Namespace }}
  labels: {{- merge dict $labels .Values.metrics.dashboard.labels | toYaml | nindent 4 }}
data: {{- dict "reprise.json" (.Files.Get "files/dashboard.json") | toYaml | nindent 2 }}
{{- end }}
