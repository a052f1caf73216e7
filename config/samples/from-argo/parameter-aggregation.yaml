# The outputs of all items as lists, and a fan-out over some of them.
apiVersion: reprise.dev/v1alpha1
kind: WorkflowRun
metadata: {name: parameter-aggregation}
spec:
  defaults: {image: "busybox:1.35"}
  parallelism: 2
  steps:
    - name: classify
      forEach: {items: [1, 2, 3, 4]}
      with: {NUMBER: item}
      run: |
        echo "$NUMBER" > "$REPRISE_OUTPUTS/number"
        case $NUMBER in *[02468]) echo even ;; *) echo odd ;; esac > "$REPRISE_OUTPUTS/parity"
      outputs: [{name: number, type: number}, {name: parity}]
    - name: halve
      forEach:
        items: steps.classify.keys.map(k, steps.classify.items[k].outputs).filter(o, o.parity == "even").map(o, o.number)
      with: {NUMBER: item}
      run: expr "$NUMBER" / 2
      outputs: [{name: half, from: stdout, type: number}]
  outputs:
    - {name: numbers, value: "steps.classify.keys.map(k, steps.classify.items[k].outputs.number)"}
    - {name: parities, value: "steps.classify.keys.map(k, steps.classify.items[k].outputs.parity)"}
    - {name: halves, value: "steps.halve.keys.map(k, steps.halve.items[k].outputs.half)"}
