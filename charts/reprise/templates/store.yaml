{{- if not (or .Values.storage.url .Values.storage.existingClaim) }}
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: reprise-store
  namespace: {{ .Release.Namespace }}
  labels: {{- include "reprise.labels" . | nindent 4 }}
  annotations: {{- include "reprise.keep" . | nindent 4 }}
spec:
  accessModes: [ReadWriteOnce]
  {{- with .Values.storage.className }}
  storageClassName: {{ quote . }}
  {{- end }}
  resources:
    requests:
      storage: {{ .Values.storage.size }}
{{- end }}
