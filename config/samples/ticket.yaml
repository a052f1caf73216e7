# Takes a ticket through plan, implement, test, review, approval and publish.
#
# The "agent" here is a stand-in: a few lines of shell that run out of quota once, and write a bug
# that they mend when the test finds it. docs/reference/checks.md shows where a real agent and its key go.
apiVersion: reprise.dev/v1alpha1
kind: WorkflowRun
metadata:
  name: ticket
spec:
  inputs:
    ticket: "ENG-482: greet people by name"
  budget:
    usd: 5
  defaults:
    image: busybox:1.35
  steps:
    - name: source
      run: |
        mkdir src
        echo 'echo "hello"' > src/greet.sh

    - name: plan
      with:
        TICKET: inputs.ticket
      run: |
        # stand-in for an agent
        echo "Change src/greet.sh for $TICKET" > "$REPRISE_OUTPUTS/plan"
        reprise usage usd=0.10
      outputs:
        - name: plan

    - name: implement
      with:
        PLAN: steps.plan.outputs.plan
      mustChange: [src/]
      pauseOn:
        - match: session limit
          wait: 2s
      run: |
        # stand-in for an agent
        reprise usage usd=0.50
        if [ ! -e PLAN.md ]; then
          echo "$PLAN" > PLAN.md
          echo "You have reached your session limit"
          exit 1
        elif grep -q wrong-greeting "$REPRISE_CONTEXT"; then
          echo 'echo "hello, $1"' > src/greet.sh
        else
          echo 'echo "hello, $2"' > src/greet.sh
        fi

    - name: test
      check:
        fix: [implement]
        rounds: 3
      run: |
        got=$(sh src/greet.sh Ada)
        if [ "$got" != "hello, Ada" ]; then
          reprise finding --id wrong-greeting --location src/greet.sh:1 "got '$got', want 'hello, Ada'"
          exit 1
        fi

    - name: review
      check:
        fix: [implement]
        paths: [src/]
        coverage: true
      run: |
        # stand-in for a reviewing agent
        diff -ru "$(reprise baseline)/src" src | grep '^[-+]echo' > "$REPRISE_OUTPUTS/diff" || :
        find src -type f > "$REPRISE_OUTPUTS/coverage"

    - name: approve
      ask:
        question: Publish this change?
        choices: [ship, rework, drop]
        fix: {rework: implement}
      with:
        Diff: steps.review.outputs.diff

    - name: publish
      when: steps.approve.outputs.choice == "ship"
      effect: true
      run: echo "published $(cat src/greet.sh)"
