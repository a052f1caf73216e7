# when, with and, or and a regular expression, over what two steps print.
apiVersion: reprise.dev/v1alpha1
kind: WorkflowRun
metadata: {name: conditionals-complex}
spec:
  defaults: {image: "busybox:1.35"}
  steps:
    - {name: first, run: shuf -n 1 -e heads tails, outputs: [{name: side, from: stdout}]}
    - {name: heads, when: steps.first.outputs.side == "heads", run: echo it was heads}
    - {name: tails, when: steps.first.outputs.side == "tails", run: echo it was tails}
    - {name: second, run: shuf -n 1 -e heads tails, outputs: [{name: side, from: stdout}]}
    - name: either
      when: >-
        (steps.first.outputs.side == "heads" && steps.second.outputs.side == "tails") ||
        (steps.first.outputs.side == "tails" && steps.second.outputs.side == "tails")
      run: echo it ended on tails
    - {name: like-heads, when: steps.second.outputs.side.matches("hea"), run: echo it was heads}
    - {name: like-tails, when: steps.second.outputs.side.matches("tai"), run: echo it was tails}
