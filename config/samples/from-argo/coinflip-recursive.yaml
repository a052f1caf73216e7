# A template that calls itself until the coin shows heads becomes a loop.
apiVersion: reprise.dev/v1alpha1
kind: WorkflowRun
metadata: {name: coinflip-recursive}
spec:
  defaults: {image: "busybox:1.35"}
  steps:
    - name: toss
      loop: {until: steps.coin.outputs.side == "heads", max: 100}
      steps:
        - name: coin
          run: shuf -n 1 -e heads tails
          outputs: [{name: side, from: stdout}]
    - {name: heads, run: echo it was heads}
