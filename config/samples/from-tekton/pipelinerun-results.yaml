# A Task, a Pipeline that uses it twice and has results, and a PipelineRun.
apiVersion: reprise.dev/v1alpha1
kind: RunTemplate
metadata: {name: add}
spec:
  parameters: [{name: a, type: number}, {name: b, type: number}]
  steps:
    - name: sum
      image: "busybox:1.35"
      with: {A: inputs.a, B: inputs.b}
      run: echo $((A + B))
      outputs: [{name: sum, from: stdout, type: number}]
  outputs: [{name: sum, value: steps.sum.outputs.sum}]
---
apiVersion: reprise.dev/v1alpha1
kind: RunTemplate
metadata: {name: add-three}
spec:
  parameters: [{name: a, type: number}, {name: b, type: number}, {name: c, type: number}]
  steps:
    - {name: two, uses: add, with: {a: inputs.a, b: inputs.b}}
    - {name: three, uses: add, with: {a: steps.two.outputs.sum, b: inputs.c}}
  outputs:
    - {name: sum, value: steps.three.outputs.sum}
    - {name: partial, value: steps.two.outputs.sum}
    - {name: both, value: string(steps.three.outputs.sum) + "-" + string(steps.two.outputs.sum)}
---
apiVersion: reprise.dev/v1alpha1
kind: WorkflowRun
metadata: {name: pipelinerun-results}
spec:
  template: add-three
  inputs: {a: 2, b: 10, c: 10}
