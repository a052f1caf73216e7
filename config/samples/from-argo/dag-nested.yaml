# A diamond whose four corners are diamonds: a template with needs, used as a step.
apiVersion: reprise.dev/v1alpha1
kind: WorkflowRun
metadata: {name: dag-nested}
spec:
  defaults: {image: "busybox:1.35"}
  templates:
    - name: diamond
      parameters: [{name: corner}]
      steps:
        - {name: a, with: {TEXT: inputs.corner + "A"}, run: echo "$TEXT"}
        - {name: b, needs: [a], with: {TEXT: inputs.corner + "B"}, run: echo "$TEXT"}
        - {name: c, needs: [a], with: {TEXT: inputs.corner + "C"}, run: echo "$TEXT"}
        - {name: d, needs: [b, c], with: {TEXT: inputs.corner + "D"}, run: echo "$TEXT"}
  steps:
    - {name: a, uses: diamond, with: {corner: "'A'"}}
    - {name: b, needs: [a], uses: diamond, with: {corner: "'B'"}}
    - {name: c, needs: [a], uses: diamond, with: {corner: "'C'"}}
    - {name: d, needs: [b, c], uses: diamond, with: {corner: "'D'"}}
