# templateRef: stored templates, one of which uses the other.
apiVersion: reprise.dev/v1alpha1
kind: RunTemplate
metadata: {name: say}
spec:
  parameters: [{name: text}]
  steps:
    - {name: echo, image: "busybox:1.35", with: {TEXT: inputs.text}, run: echo "$TEXT"}
---
apiVersion: reprise.dev/v1alpha1
kind: RunTemplate
metadata: {name: say-three}
spec:
  steps:
    - {name: first, uses: say, with: {text: "'inner-hello1'"}}
    - {name: left, needs: [first], uses: say, with: {text: "'inner-hello2a'"}}
    - {name: right, needs: [first], uses: say, with: {text: "'inner-hello2b'"}}
---
apiVersion: reprise.dev/v1alpha1
kind: WorkflowRun
metadata: {name: workflow-template}
spec:
  steps:
    - {name: first, uses: say, with: {text: "'hello1'"}}
    - {name: left, needs: [first], uses: say-three}
    - {name: right, needs: [first], uses: say, with: {text: "'hello2b'"}}
