# Improves an estimate of a square root until it is good enough. Each pass starts on the files of the one before.
apiVersion: reprise.dev/v1alpha1
kind: WorkflowRun
metadata:
  name: loop
spec:
  inputs: {square: 2}
  defaults:
    image: busybox:1.35
  steps:
    - name: guess
      run: echo 1 > estimate

    - name: refine
      loop: {until: outputs.error < 0.0001, max: 20}
      steps:
        - name: improve
          with: {SQUARE: inputs.square}
          run: |
            awk '{ printf "%.6f\n", ($1 + ENVIRON["SQUARE"] / $1) / 2 }' estimate > "$REPRISE_OUTPUTS/estimate"
            cp "$REPRISE_OUTPUTS/estimate" estimate
          outputs: [{name: estimate, type: number}]
        - name: measure
          with: {SQUARE: inputs.square}
          run: awk '{ printf "%.6f\n", $1 * $1 - ENVIRON["SQUARE"] }' estimate
          outputs: [{name: error, from: stdout, type: number}]
      outputs:
        - {name: estimate, value: steps.improve.outputs.estimate}
        - {name: error, value: steps.measure.outputs.error}
  outputs:
    - {name: root, value: steps.refine.outputs.estimate}
