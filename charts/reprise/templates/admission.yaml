{{- if .Values.admission.enabled -}}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: reprise-resume-by
  labels: {{- include "reprise.labels" . | nindent 4 }}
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
    {{- include "reprise.delegateVariable" . | nindent 4 }}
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
    {{- if .Values.admission.requireName }}
    - expression: variables.delegate || variables.live.all(e, e.?by.orValue("") != "")
      reason: Forbidden
      messageExpression: >-
        "a resume entry must say who asks: set by to " + request.userInfo.username + ", or use kubectl reprise resume"
    {{- end }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: reprise-resume-by
  labels: {{- include "reprise.labels" . | nindent 4 }}
spec:
  policyName: reprise-resume-by
  validationActions: [Deny]
{{- end }}
