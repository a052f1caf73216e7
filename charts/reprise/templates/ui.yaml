{{- define "reprise.uiSelector" -}}
app.kubernetes.io/name: reprise
app.kubernetes.io/component: ui
{{- end }}

{{- if (.Values.ui).enabled -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: reprise-ui
  namespace: {{ .Release.Namespace }}
  labels: {{- include "reprise.labels" . | nindent 4 }}
spec:
  replicas: {{ .Values.ui.replicas }}
  selector:
    matchLabels: {{- include "reprise.uiSelector" . | nindent 6 }}
  template:
    metadata:
      labels: {{- merge (include "reprise.uiSelector" . | fromYaml) .Values.podLabels | toYaml | nindent 8 }}
    spec:
      # The page has no rights of its own. It acts with each viewer's token.
      automountServiceAccountToken: false
      securityContext: {{- include "reprise.podSecurityContext" . | nindent 8 }}
      {{- range $field := list "imagePullSecrets" "nodeSelector" "tolerations" }}
      {{- with get $.Values $field }}
      {{ $field }}: {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- end }}
      containers:
        - name: ui
          image: {{ printf "%s:%v" .Values.image.repository (.Values.image.tag | default .Chart.AppVersion) | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          command: [/bin/reprise-ui]
          args:
            - --certificate-authority=/etc/reprise/ca.crt
            - --default-namespace={{ .Values.watchNamespace | default "default" }}
          ports:
            - {name: http, containerPort: 8080}
          readinessProbe:
            httpGet: {path: /, port: http}
            periodSeconds: 2
          resources: {{- toYaml .Values.ui.resources | nindent 12 }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - {name: cluster-ca, mountPath: /etc/reprise, readOnly: true}
      volumes:
        - name: cluster-ca
          configMap: {name: kube-root-ca.crt}
---
apiVersion: v1
kind: Service
metadata:
  name: reprise-ui
  namespace: {{ .Release.Namespace }}
  labels: {{- include "reprise.labels" . | nindent 4 }}
spec:
  selector: {{- include "reprise.uiSelector" . | nindent 4 }}
  ports:
    - {name: http, port: 80, targetPort: http}
{{- end }}
