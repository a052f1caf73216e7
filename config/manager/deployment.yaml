apiVersion: apps/v1
kind: Deployment
metadata:
  name: reprise-manager
spec:
  # The store is one volume, so the old manager ends before the new one starts. Steps run on meanwhile.
  replicas: 1
  strategy:
    type: Recreate
  selector:
    matchLabels:
      app.kubernetes.io/name: reprise
      app.kubernetes.io/component: manager
  template:
    metadata:
      labels:
        app.kubernetes.io/name: reprise
        app.kubernetes.io/component: manager
    spec:
      serviceAccountName: reprise-manager
      securityContext:
        runAsNonRoot: true
        fsGroup: 65532
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: manager
          image: reprise:0.2.0
          imagePullPolicy: IfNotPresent
          args:
            - --store=/var/lib/reprise
            - --runner-image=$(RUNNER_IMAGE)
            - --runner-image-pull-policy=IfNotPresent
            - --git-image=alpine/git:2.49.1
            - --namespace=$(POD_NAMESPACE)
            - --gateway-service=reprise-gateway
            - --gateway-bind-address=:8443
            - --health-probe-bind-address=:8081
            - --retention=168h
            - --leader-elect=false
          env:
            - name: RUNNER_IMAGE
              value: reprise:0.2.0
            - name: POD_NAMESPACE
              valueFrom:
                fieldRef: {fieldPath: metadata.namespace}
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
          resources:
            requests: {cpu: 100m, memory: 128Mi}
            limits: {memory: 1Gi}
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
            claimName: reprise-store
        - name: tmp
          emptyDir: {}
