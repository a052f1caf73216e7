# Array parameters, one of them left at its default, spread into a command's arguments.
apiVersion: reprise.dev/v1alpha1
kind: RunTemplate
metadata: {name: echo-all}
spec:
  parameters:
    - {name: words, type: json}
    - {name: more, default: [foo-default, bar-default]}
    - {name: last, default: baz}
  steps:
    - name: echo
      image: "busybox:1.35"
      command: [echo]
      set: {args: "inputs.words + inputs.more + [inputs.last]"}
---
apiVersion: reprise.dev/v1alpha1
kind: WorkflowRun
metadata: {name: array-default}
spec:
  template: echo-all
  inputs: {words: [foo, bar]}
