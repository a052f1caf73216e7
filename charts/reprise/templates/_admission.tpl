{{- /* The variable of an admission policy that says whether the caller may act in another's name. */}}
{{- define "reprise.delegateVariable" -}}
- name: delegate
  expression: |-
    request.userInfo.username in {{ toJson .Values.admission.delegates.users }} ||
    request.userInfo.?groups.orValue([]).exists(group, group in {{ toJson .Values.admission.delegates.groups }})
{{- end }}
