apiVersion: v1
kind: Service
metadata:
  name: reprise-gateway
  namespace: {{ .Release.Namespace }}
  labels: {{- include "reprise.labels" . | nindent 4 }}
  annotations:
    # Running steps know its address, which a reinstall would otherwise change.
    {{- include "reprise.keep" . | nindent 4 }}
spec:
  selector: {{- include "reprise.selector" . | nindent 4 }}
  ports:
    - name: https
      port: 8443
      targetPort: gateway
