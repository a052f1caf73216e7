{{- /* RBAC cannot tell the fields of an object apart, so the role comes only with the policy that confines it. */ -}}
{{- if .Values.admission.enabled -}}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: reprise-operate
  labels: {{- include "reprise.labels" . | nindent 4 }}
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
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: reprise-operate
  labels: {{- include "reprise.labels" . | nindent 4 }}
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
    {{- range $part := list "spec" "metadata" }}
    - name: {{ $part }}Refused
      expression: |-
        (variables.new.{{ $part }}.map(f, f) + variables.old.{{ $part }}.filter(f, !(f in variables.new.{{ $part }}))).filter(f,
          !(f in variables.{{ $part }}Fields) && variables.new.{{ $part }}[?f] != variables.old.{{ $part }}[?f]).map(f, "{{ $part }}." + f)
    {{- end }}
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
  name: reprise-operate
  labels: {{- include "reprise.labels" . | nindent 4 }}
spec:
  policyName: reprise-operate
  validationActions: [Deny]
{{- end }}
