# Generated from the Helm chart. Do not edit.
apiVersion: v1
kind: Namespace
metadata:
  name: reprise-system
  labels:
    app.kubernetes.io/name: reprise
    pod-security.kubernetes.io/enforce: restricted
  # Deleting the namespace would delete the store's volume.
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    kustomize.toolkit.fluxcd.io/prune: disabled
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: reprise-manager
  namespace: reprise-system
  labels:
    app.kubernetes.io/name: reprise
    app.kubernetes.io/instance: "reprise"
    app.kubernetes.io/version: "0.2.0"
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: reprise-store
  namespace: reprise-system
  labels:
    app.kubernetes.io/name: reprise
    app.kubernetes.io/instance: "reprise"
    app.kubernetes.io/version: "0.2.0"
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    kustomize.toolkit.fluxcd.io/prune: disabled
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests:
      storage: 20Gi
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: reprise-operate
  labels:
    app.kubernetes.io/name: reprise
    app.kubernetes.io/instance: "reprise"
    app.kubernetes.io/version: "0.2.0"
rules:
  # The verb operate makes the policy below apply.
  - apiGroups: [reprise.dev]
    resources: [workflowruns]
    verbs: [get, list, watch, create, update, patch, operate]
  # The verb start is granted for each template, since one may take an image as a parameter, or be meant to follow an approval.
  - apiGroups: [reprise.dev]
    resources: [runcheckpoints, runtemplates, clusterruntemplates, runtriggers, runlocktables, runnerpools]
    verbs: [get, list, watch]
  - apiGroups: [gateway.reprise.dev]
    resources: [runlogs/proxy, stores/proxy]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/instance: reprise
    app.kubernetes.io/name: reprise
    app.kubernetes.io/version: 0.2.0
  name: reprise-manager
rules:
  - apiGroups:
    - ""
    resourceNames:
    - extension-apiserver-authentication
    resources:
    - configmaps
    verbs:
    - get
  - apiGroups:
    - ""
    resources:
    - configmaps
    - namespaces
    - nodes
    verbs:
    - get
  - apiGroups:
    - ""
    resources:
    - events
    verbs:
    - list
  - apiGroups:
    - ""
    resourceNames:
    - kube-system
    resources:
    - namespaces
    verbs:
    - get
  - apiGroups:
    - ""
    resources:
    - pods
    verbs:
    - create
    - delete
    - get
    - list
    - patch
    - watch
  - apiGroups:
    - ""
    resources:
    - services
    verbs:
    - create
    - get
  - apiGroups:
    - apiregistration.k8s.io
    resourceNames:
    - v1alpha1.gateway.reprise.dev
    resources:
    - apiservices
    verbs:
    - create
    - delete
    - get
    - patch
  - apiGroups:
    - authentication.k8s.io
    resources:
    - tokenreviews
    verbs:
    - create
  - apiGroups:
    - events.k8s.io
    resources:
    - events
    verbs:
    - create
    - patch
  - apiGroups:
    - rbac.authorization.k8s.io
    resourceNames:
    - reprise-manager
    resources:
    - clusterroles
    verbs:
    - get
  - apiGroups:
    - reprise.dev
    resources:
    - clusterruntemplates
    - runnerpools
    - runtemplates
    - runtriggers
    verbs:
    - get
    - list
    - watch
  - apiGroups:
    - reprise.dev
    resources:
    - runcheckpoints
    verbs:
    - create
    - delete
    - deletecollection
    - get
    - list
    - update
  - apiGroups:
    - reprise.dev
    resources:
    - runlocktables
    verbs:
    - create
    - get
    - list
    - watch
  - apiGroups:
    - reprise.dev
    resources:
    - runlocktables/status
    - runtriggers/status
    verbs:
    - update
  - apiGroups:
    - reprise.dev
    resources:
    - runnerpools/status
    - workflowruns/status
    verbs:
    - patch
  - apiGroups:
    - reprise.dev
    resources:
    - workflowruns
    verbs:
    - create
    - delete
    - get
    - list
    - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/instance: reprise
    app.kubernetes.io/name: reprise
    app.kubernetes.io/version: 0.2.0
    rbac.authorization.k8s.io/aggregate-to-view: "true"
  name: reprise-view
rules:
- apiGroups:
  - reprise.dev
  resources:
  - workflowruns
  - runcheckpoints
  - runtemplates
  - clusterruntemplates
  - runtriggers
  - runnerpools
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - reprise.dev
  resources:
  - runlocktables
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - gateway.reprise.dev
  resources:
  - runlogs/proxy
  - caches/proxy
  - stores/proxy
  verbs:
  - get
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/instance: reprise
    app.kubernetes.io/name: reprise
    app.kubernetes.io/version: 0.2.0
  name: reprise-files
rules:
- apiGroups:
  - reprise.dev
  resources:
  - workflowruns
  - runcheckpoints
  - runtemplates
  - clusterruntemplates
  - runtriggers
  - runnerpools
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - reprise.dev
  resources:
  - runlocktables
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - gateway.reprise.dev
  resources:
  - runlogs/proxy
  - runfiles/proxy
  - caches/proxy
  - stores/proxy
  verbs:
  - get
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/instance: reprise
    app.kubernetes.io/name: reprise
    app.kubernetes.io/version: 0.2.0
    rbac.authorization.k8s.io/aggregate-to-admin: "true"
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
  name: reprise-edit
rules:
- apiGroups:
  - reprise.dev
  resources:
  - workflowruns
  - runtemplates
  - runtriggers
  - runnerpools
  verbs:
  - get
  - list
  - watch
  - create
  - update
  - patch
  - delete
  - deletecollection
- apiGroups:
  - reprise.dev
  resources:
  - runnerpools/scale
  verbs:
  - get
  - update
  - patch
- apiGroups:
  - reprise.dev
  resources:
  - runcheckpoints
  - clusterruntemplates
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - reprise.dev
  resources:
  - runlocktables
  verbs:
  - get
  - list
  - watch
  - patch
- apiGroups:
  - gateway.reprise.dev
  resources:
  - runlogs/proxy
  - stores/proxy
  verbs:
  - get
- apiGroups:
  - gateway.reprise.dev
  resources:
  - runfiles/proxy
  verbs:
  - get
  - update
- apiGroups:
  - gateway.reprise.dev
  resources:
  - caches/proxy
  verbs:
  - get
  - delete
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/instance: reprise
    app.kubernetes.io/name: reprise
    app.kubernetes.io/version: 0.2.0
  name: reprise-cluster-templates
rules:
- apiGroups:
  - reprise.dev
  resources:
  - clusterruntemplates
  verbs:
  - get
  - list
  - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    app.kubernetes.io/instance: reprise
    app.kubernetes.io/name: reprise
    app.kubernetes.io/version: 0.2.0
  name: reprise-manager
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: reprise-manager
subjects:
  - kind: ServiceAccount
    name: reprise-manager
    namespace: reprise-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  labels:
    app.kubernetes.io/instance: reprise
    app.kubernetes.io/name: reprise
    app.kubernetes.io/version: 0.2.0
  name: reprise-manager
  namespace: reprise-system
rules:
  - apiGroups:
    - ""
    resources:
    - events
    verbs:
    - create
    - patch
  - apiGroups:
    - ""
    resources:
    - secrets
    verbs:
    - create
  - apiGroups:
    - ""
    resourceNames:
    - reprise-gateway-ca
    resources:
    - secrets
    verbs:
    - get
  - apiGroups:
    - ""
    resources:
    - services
    verbs:
    - get
  - apiGroups:
    - coordination.k8s.io
    resources:
    - leases
    verbs:
    - create
    - get
    - update
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/instance: reprise
    app.kubernetes.io/name: reprise
    app.kubernetes.io/version: 0.2.0
  name: reprise-manager
  namespace: reprise-system
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: reprise-manager
subjects:
  - kind: ServiceAccount
    name: reprise-manager
    namespace: reprise-system
---
apiVersion: v1
kind: Service
metadata:
  name: reprise-metrics
  namespace: reprise-system
  labels:
    app.kubernetes.io/name: reprise
    app.kubernetes.io/instance: "reprise"
    app.kubernetes.io/version: "0.2.0"
    app.kubernetes.io/component: metrics
spec:
  selector:
    app.kubernetes.io/name: reprise
    app.kubernetes.io/component: manager
  ports:
    - name: metrics
      port: 8080
      targetPort: metrics
---
apiVersion: v1
kind: Service
metadata:
  name: reprise-gateway
  namespace: reprise-system
  labels:
    app.kubernetes.io/name: reprise
    app.kubernetes.io/instance: "reprise"
    app.kubernetes.io/version: "0.2.0"
  annotations:
    # Running steps know its address, which a reinstall would otherwise change.
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    kustomize.toolkit.fluxcd.io/prune: disabled
spec:
  selector:
    app.kubernetes.io/name: reprise
    app.kubernetes.io/component: manager
  ports:
    - name: https
      port: 8443
      targetPort: gateway
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: reprise-manager
  namespace: reprise-system
  labels:
    app.kubernetes.io/name: reprise
    app.kubernetes.io/instance: "reprise"
    app.kubernetes.io/version: "0.2.0"
spec:
  replicas: 1
  strategy:
    # The old manager ends before the new one starts. Steps run on meanwhile.
    type: Recreate
  selector:
    matchLabels:
      app.kubernetes.io/name: reprise
      app.kubernetes.io/component: manager
  template:
    metadata:
      labels:
        app.kubernetes.io/component: manager
        app.kubernetes.io/name: reprise
    spec:
      serviceAccountName: reprise-manager
      securityContext:
        fsGroup: 65532
        fsGroupChangePolicy: OnRootMismatch
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      nodeSelector:
        kubernetes.io/os: linux
      containers:
        - name: manager
          image: "reprise:0.2.0"
          imagePullPolicy: IfNotPresent
          args:
            - "--store=/var/lib/reprise"
            - --runner-image=$(RUNNER_IMAGE)
            - --runner-image-pull-policy=IfNotPresent
            - --git-image=docker.io/alpine/git:2.49.1
            - --namespace=$(POD_NAMESPACE)
            - --gateway-service=reprise-gateway
            - --gateway-bind-address=:10250
            - --health-probe-bind-address=:8081
            - --cache-size-limit=5Gi
            - --retention=168h
            - --compact-after=45s
            - --leader-elect=false
            - --metrics-bind-address=:8080
            - --log-level=info
          env:
            # These are variables so that kustomize can change the image and the namespace.
            - name: RUNNER_IMAGE
              value: "reprise:0.2.0"
            - name: POD_NAMESPACE
              valueFrom:
                fieldRef: {fieldPath: metadata.namespace}
            - name: POD_IP
              valueFrom:
                fieldRef: {fieldPath: status.podIP}
          ports:
            - {name: gateway, containerPort: 10250}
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
          resources:
            limits:
              memory: 1Gi
            requests:
              cpu: 100m
              memory: 128Mi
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
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: reprise-debug
  labels:
    app.kubernetes.io/name: reprise
    app.kubernetes.io/instance: "reprise"
    app.kubernetes.io/version: "0.2.0"
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [reprise.dev]
        apiVersions: ["*"]
        resources: [workflowruns]
        operations: [CREATE, UPDATE]
  matchConditions:
    - name: has-entries
      expression: has(object.spec.debug) || has(object.spec.notes)
  variables:
    - name: shells
      expression: object.spec.?debug.orValue([]).filter(e, oldObject == null || !(e in oldObject.spec.?debug.orValue([])))
    - name: notes
      expression: object.spec.?notes.orValue([]).filter(e, oldObject == null || !(e in oldObject.spec.?notes.orValue([])))
    - name: delegate
      expression: |-
        request.userInfo.username in [] ||
        request.userInfo.?groups.orValue([]).exists(group, group in [])
  validations:
    - expression: >-
        size(variables.shells) == 0 ||
        authorizer.group("").resource("pods").subresource("exec").namespace(request.namespace).check("create").allowed()
      reason: Forbidden
      message: an entry of spec.debug needs the right to create pods/exec in the run's namespace
    # A shell is always in someone's name, because the record says who has changed files.
    - expression: >-
        variables.delegate || (variables.shells.all(e, e.?by.orValue("") == request.userInfo.username) &&
        variables.notes.all(e, e.?by.orValue("") in ["", request.userInfo.username]))
      reason: Forbidden
      messageExpression: >-
        "by in an entry of spec.debug or spec.notes must be your own name, " + request.userInfo.username +
        ". Only callers in the Reprise chart's admission.delegates may give another"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: reprise-resume-by
  labels:
    app.kubernetes.io/name: reprise
    app.kubernetes.io/instance: "reprise"
    app.kubernetes.io/version: "0.2.0"
spec:
  failurePolicy: Fail
  matchConstraints:
    # A pause's id comes from the run's UID, so an entry that is created with the run answers nothing.
    resourceRules:
      - apiGroups: [reprise.dev]
        apiVersions: ["*"]
        resources: [workflowruns]
        operations: [UPDATE]
  variables:
    - name: open
      expression: oldObject.?status.?pauses.orValue([]).map(p, p.id)
    - name: judged
      expression: oldObject.?status.?resumes.orValue([]).map(v, v.pause)
    # The entries of this write that could take effect. Only a verdict proves that one cannot: status
    # may not show a pause yet, and the id of a coming one can be worked out.
    - name: live
      expression: |-
        object.spec.?resume.orValue([]).filter(e,
          !oldObject.spec.?resume.orValue([]).exists(old, old.pause == e.pause && old == e) &&
          (e.pause in variables.open || !(e.pause in variables.judged)))
    - name: delegate
      expression: |-
        request.userInfo.username in [] ||
        request.userInfo.?groups.orValue([]).exists(group, group in [])
  validations:
    - expression: variables.delegate || variables.live.all(e, e.?by.orValue("") in ["", request.userInfo.username])
      reason: Forbidden
      messageExpression: >-
        "by in a resume entry must be your own name, " + request.userInfo.username +
        ". Only callers in the Reprise chart's admission.delegates may give another"
    - expression: variables.delegate || variables.live.all(e, !has(e.group) || e.group in request.userInfo.?groups.orValue([]))
      reason: Forbidden
      messageExpression: >-
        "group in a resume entry must be one that " + request.userInfo.username + " belongs to; kubectl auth whoami lists them"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: reprise-operate
  labels:
    app.kubernetes.io/name: reprise
    app.kubernetes.io/instance: "reprise"
    app.kubernetes.io/version: "0.2.0"
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [reprise.dev]
        apiVersions: ["*"]
        resources: [workflowruns]
        operations: [CREATE, UPDATE]
  # Whoever may write a template can run any step anyway.
  matchConditions:
    - name: operator
      expression: |-
        authorizer.requestResource.check("operate").allowed() &&
        !authorizer.group("reprise.dev").resource("runtemplates").namespace(request.namespace).check("create").allowed()
  # These lists say what is allowed, so that a field of a later release is refused until it is added here.
  variables:
    - name: creating
      expression: request.operation == "CREATE"
    - name: specFields
      expression: |-
        ["suspend", "suspendReason", "suspendUntil", "stop", "cancel"] + (variables.creating
          ? ["template", "inputs", "dryRun", "verify", "deadline", "failFast", "abandonAfter", "supersede"]
          : ["resume", "readAnchors", "notes"])
    - name: resumeOptions
      expression: |-
        ["pause", "by", "group", "note", "choice", "answer", "allItems", "abandon", "from", "fresh", "refresh", "skip", "repeat",
          "prefer", "defer", "acceptDrift", "emptyServices", "keepFiles", "memory", "import"]
    - name: importFields
      expression: '["source", "item"]'
    - name: metadataFields
      expression: |-
        ["managedFields", "generation", "resourceVersion", "annotations"] +
          (variables.creating ? ["name", "generateName", "namespace", "uid", "creationTimestamp", "labels"] : [])

    - name: new
      expression: dyn(object)
    - name: old
      expression: 'variables.creating ? dyn({"metadata": {}, "spec": {}}) : dyn(oldObject)'
    - name: entries
      expression: |-
        variables.new.spec.?resume.orValue([]).filter(e, !variables.old.spec.?resume.orValue([]).exists(old, old.pause == e.pause && old == e))
    - name: specRefused
      expression: |-
        (variables.new.spec.map(f, f) + variables.old.spec.filter(f, !(f in variables.new.spec))).filter(f,
          !(f in variables.specFields) && variables.new.spec[?f] != variables.old.spec[?f]).map(f, "spec." + f)
    - name: metadataRefused
      expression: |-
        (variables.new.metadata.map(f, f) + variables.old.metadata.filter(f, !(f in variables.new.metadata))).filter(f,
          !(f in variables.metadataFields) && variables.new.metadata[?f] != variables.old.metadata[?f]).map(f, "metadata." + f)
    # Reprise and GitOps tools act on other annotations, and Reprise on its own labels.
    - name: annotations
      expression: |-
        [variables.new, variables.old].map(o, o.metadata.?annotations.orValue({}).transformMap(key, value,
          key != "kubectl.kubernetes.io/last-applied-configuration", value))
    - name: refused
      expression: |-
        variables.specRefused + variables.metadataRefused +
        (variables.annotations[0] == variables.annotations[1] ? [] : ["metadata.annotations"]) +
        variables.new.metadata.?labels.orValue({}).filter(key,
          variables.creating && key.contains("reprise.dev/") && key != "reprise.dev/trigger").map(key, "the label " + key) +
        variables.entries.map(e, e.filter(f, !(f in variables.resumeOptions))).filter(fs, size(fs) > 0).map(fs, "the resume option " + fs[0]) +
        variables.entries.map(e, e[?"import"].orValue({}).filter(f, !(f in variables.importFields))).filter(fs, size(fs) > 0).map(fs, "the resume option import." + fs[0])
    - name: template
      expression: variables.new.spec.?template.orValue("")
  validations:
    - expression: size(variables.refused) == 0
      reason: Forbidden
      message: the role reprise-operate may only start a run from a template, and answer, resume, suspend or cancel one
      messageExpression: >-
        "the role reprise-operate may not write " + variables.refused.join(", ") + ". That needs the role edit or reprise-edit"
    - expression: |-
        !variables.creating || variables.template == "" || authorizer.group("reprise.dev")
          .resource(variables.template.startsWith("cluster/") ? "clusterruntemplates" : "runtemplates")
          .namespace(request.namespace).name(variables.template.replace("cluster/", "", 1)).check("start").allowed()
      reason: Forbidden
      messageExpression: >-
        "an operator needs the verb start on the template " + variables.template + ", which " + request.userInfo.username + " does not have"
    # A run with the name of a deleted one can go on from its checkpoints, approvals included. Status may not show that
    # pause yet, and its id can be worked out, so a status without pauses is no proof that there is none.
    - expression: |-
        variables.entries.all(e, e.?fresh.orValue(false) || e.?abandon.orValue(false)) ||
        [variables.old.?status.?pauses.orValue([])].all(open, size(open) > 0 && open.all(p, p.reason != "CheckpointExists"))
      reason: Forbidden
      message: the role reprise-operate may only answer an open pause, and may only start fresh where a deleted run has left checkpoints
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: reprise-debug
  labels:
    app.kubernetes.io/name: reprise
    app.kubernetes.io/instance: "reprise"
    app.kubernetes.io/version: "0.2.0"
spec:
  policyName: reprise-debug
  validationActions: [Deny]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: reprise-resume-by
  labels:
    app.kubernetes.io/name: reprise
    app.kubernetes.io/instance: "reprise"
    app.kubernetes.io/version: "0.2.0"
spec:
  policyName: reprise-resume-by
  validationActions: [Deny]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: reprise-operate
  labels:
    app.kubernetes.io/name: reprise
    app.kubernetes.io/instance: "reprise"
    app.kubernetes.io/version: "0.2.0"
spec:
  policyName: reprise-operate
  validationActions: [Deny]
