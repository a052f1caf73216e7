{{- $image := printf "%s:%v" .Values.image.repository (.Values.image.tag | default .Chart.AppVersion) -}}
{{- $replicated := gt (int .Values.replicas) 1 -}}
{{- $elects := or $replicated .Values.leaderElect -}}
{{- if and $replicated (not .Values.storage.url) }}
{{- fail "more than one replica needs storage.url, because a volume serves one manager" }}
{{- end -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: reprise-manager
  namespace: {{ .Release.Namespace }}
  labels: {{- include "reprise.labels" . | nindent 4 }}
spec:
  replicas: {{ .Values.replicas }}
  strategy:
    {{- if $replicated }}
    type: RollingUpdate
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
    {{- else }}
    # The old manager ends before the new one starts. Steps run on meanwhile.
    type: Recreate
    {{- end }}
  selector:
    matchLabels: {{- include "reprise.selector" . | nindent 6 }}
  template:
    metadata:
      labels: {{- merge (include "reprise.selector" . | fromYaml) .Values.podLabels | toYaml | nindent 8 }}
      {{- with .Values.podAnnotations }}
      annotations: {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: reprise-manager
      securityContext: {{- include "reprise.podSecurityContext" . | nindent 8 }}
      {{- range $field := list "imagePullSecrets" "nodeSelector" "tolerations" "affinity" }}
      {{- with get $.Values $field }}
      {{ $field }}: {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- end }}
      {{- if $replicated }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "reprise.selector" . | nindent 14 }}
      {{- end }}
      containers:
        - name: manager
          image: {{ quote $image }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          {{- if .Values.storage.url }}
          command: [/bin/manager-buckets]
          {{- end }}
          args:
            - {{ print "--store=" (.Values.storage.url | default "/var/lib/reprise") | quote }}
            {{- with .Values.storage.takeOver }}
            - --take-over={{ . }}
            {{- end }}
            {{- with .Values.storage.namespaceLimit }}
            - --namespace-limit={{ . }}
            {{- end }}
            {{- range $namespace, $limit := .Values.storage.namespaceLimits }}
            - --namespace-limit={{ $namespace }}={{ $limit }}
            {{- end }}
            - --runner-image=$(RUNNER_IMAGE)
            - --runner-image-pull-policy={{ .Values.image.pullPolicy }}
            {{- if .Values.image.mountRunner }}
            - --mount-runner
            {{- end }}
            - --git-image={{ .Values.git.image }}
            {{- if include "reprise.assignedUsers" . }}
            - --assigned-users
            {{- end }}
            - --namespace=$(POD_NAMESPACE)
            - --gateway-service=reprise-gateway
            - --gateway-bind-address=:{{ include "reprise.gatewayPort" . }}
            - --health-probe-bind-address=:8081
            {{- with .Values.cache }}
            - --cache-size-limit={{ .sizeLimit }}
            {{- end }}
            - --retention={{ .Values.retention }}
            - --compact-after={{ .Values.compactAfter }}
            - --leader-elect={{ $elects }}
            {{- if $elects }}
            - --advertise-address=$(POD_IP)
            {{- end }}
            {{- with .Values.watchNamespace }}
            - --watch-namespace={{ . }}
            {{- end }}
            {{- if not .Values.admission.enabled }}
            - --names-unverified
            {{- end }}
            {{- with (.Values.ui).url }}
            - {{ print "--ui-url=" . | quote }}
            {{- end }}
            - --metrics-bind-address=:8080
            - --log-level={{ .Values.logLevel }}
          env:
            # These are variables so that kustomize can change the image and the namespace.
            - name: RUNNER_IMAGE
              value: {{ quote $image }}
            - name: POD_NAMESPACE
              valueFrom:
                fieldRef: {fieldPath: metadata.namespace}
            - name: POD_IP
              valueFrom:
                fieldRef: {fieldPath: status.podIP}
            {{- with .Values.storage.ca }}
            - name: REPRISE_STORE_CA
              value: {{ quote . }}
            {{- end }}
            {{- with .Values.env }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          {{- with .Values.envFrom }}
          envFrom: {{- toYaml . | nindent 12 }}
          {{- end }}
          ports:
            - {name: gateway, containerPort: {{ include "reprise.gatewayPort" . }}}
            - {name: metrics, containerPort: 8080}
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
            {{- if not .Values.storage.url }}
            - {name: store, mountPath: /var/lib/reprise}
            {{- end }}
            - {name: tmp, mountPath: /tmp}
      volumes:
        {{- if not .Values.storage.url }}
        - name: store
          persistentVolumeClaim:
            claimName: {{ .Values.storage.existingClaim | default "reprise-store" }}
        {{- end }}
        - name: tmp
          emptyDir: {}
{{- if $replicated }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: reprise-manager
  namespace: {{ .Release.Namespace }}
  labels: {{- include "reprise.labels" . | nindent 4 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "reprise.selector" . | nindent 6 }}
{{- end }}
