# Costly work under a budget, a person's decision, and an effect that never runs twice by accident.
# The scripts stand in for a coding agent and a deployment.
apiVersion: reprise.dev/v1alpha1
kind: WorkflowRun
metadata:
  name: approval
spec:
  inputs:
    ticket: ENG-482
  budget:
    usd: 2.50
    time: 4h
  defaults:
    image: busybox:1.35
  steps:
    - name: implement
      with:
        TICKET: inputs.ticket
      retry:
        attempts: 3
      pauseOn:
        - match: session limit
          wait: 1h
      run: |
        echo "a fix for $TICKET" > change.txt
        reprise usage usd=0.40 tokens=12000
        reprise note "the cause was a stale cache"
        cp change.txt "$REPRISE_OUTPUTS/summary"

    - name: approve
      ask:
        question: Deploy this change?
        choices: [ship, drop]
        timeout: 2d
      with:
        Summary: steps.implement.outputs.summary

    - name: deploy
      when: steps.approve.outputs.choice == "ship"
      effect: true
      run: echo "deploying $(cat change.txt) as request $REPRISE_IDEMPOTENCY_KEY"
