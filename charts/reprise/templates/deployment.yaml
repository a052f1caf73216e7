{{- $image := printf "%s:%v" .Values.image.repository (.Values.image.tag | default .Chart.AppVersion) -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: reprise-manager
  namespace: {{ .Release.Namespace }}
  labels: {{- include "reprise.labels" . | nindent 4 }}
spec:
  # The store is one volume, so the old manager ends before the new one starts. Steps run on meanwhile.
  replicas: 1
  strategy:
    type: Recreate
  selector:
    matchLabels: {{- include "reprise.selector" . | nindent 6 }}
  template:
    metadata:
      labels: {{- include "reprise.selector" . | nindent 8 }}
      {{- with .Values.podAnnotations }}
      annotations: {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: reprise-manager
      securityContext: {{- toYaml .Values.podSecurityContext | nindent 8 }}
      {{- range $field := list "imagePullSecrets" "nodeSelector" "tolerations" "affinity" }}
      {{- with get $.Values $field }}
      {{ $field }}: {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- end }}
      containers:
        - name: manager
          image: {{ quote $image }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args:
            - --store=/var/lib/reprise
            - --runner-image={{ $image }}
            - --runner-image-pull-policy={{ .Values.image.pullPolicy }}
            - --git-image={{ .Values.git.image }}
            - --namespace={{ .Release.Namespace }}
            - --gateway-service=reprise-gateway
            - --gateway-bind-address=:8443
            - --health-probe-bind-address=:8081
            - --retention={{ .Values.retention }}
            - --leader-elect={{ .Values.leaderElect }}
          ports:
            - {name: gateway, containerPort: 8443}
            - {name: health, containerPort: 8081}
          startupProbe:
            httpGet: {path: /readyz, port: health}
            periodSeconds: 1
            failureThreshold: 300
          readinessProbe:
            httpGet: {path: /readyz, port: health}
            periodSeconds: 5
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: /healthz, port: health}
            periodSeconds: 20
            timeoutSeconds: 5
          resources: {{- toYaml .Values.resources | nindent 12 }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - {name: store, mountPath: /var/lib/reprise}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: store
          persistentVolumeClaim:
            claimName: {{ .Values.storage.existingClaim | default "reprise-store" }}
        - name: tmp
          emptyDir: {}
