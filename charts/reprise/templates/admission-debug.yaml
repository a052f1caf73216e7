{{- if .Values.admission.enabled -}}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: reprise-debug
  labels: {{- include "reprise.labels" . | nindent 4 }}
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
    {{- include "reprise.delegateVariable" . | nindent 4 }}
  validations:
    - expression: >-
        size(variables.shells) == 0 ||
        authorizer.group("").resource("pods").subresource("exec").namespace(request.namespace).check("create").allowed()
      reason: Forbidden
      message: an entry of spec.debug needs the right to create pods/exec in the run's namespace
    # A shell is always in someone's name, because the record says who has changed files.
    - expression: >-
        variables.delegate || (variables.shells.all(e, e.?by.orValue("") == request.userInfo.username) &&
        variables.notes.all(e, e.?by.orValue("") in [{{ if not .Values.admission.requireName }}"", {{ end }}request.userInfo.username]))
      reason: Forbidden
      messageExpression: >-
        "by in an entry of spec.debug or spec.notes must be your own name, " + request.userInfo.username +
        ". Only callers in the Reprise chart's admission.delegates may give another"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: reprise-debug
  labels: {{- include "reprise.labels" . | nindent 4 }}
spec:
  policyName: reprise-debug
  validationActions: [Deny]
{{- end }}
