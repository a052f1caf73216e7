# withParam: a fan-out over the JSON list that a step prints.
apiVersion: reprise.dev/v1alpha1
kind: WorkflowRun
metadata: {name: loops-param-result}
spec:
  defaults: {image: "busybox:1.35"}
  steps:
    - name: list
      run: echo "[$(seq -s, 20 30)]"
      outputs: [{name: numbers, from: stdout, type: json}]
    - name: each
      forEach: {items: steps.list.outputs.numbers, parallelism: 2}
      with: {NUMBER: item}
      run: echo "$NUMBER"
