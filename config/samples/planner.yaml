# An agent plans some tasks, and then implements and tests each in turn, on the files of the one before.
#
# The "agent" here is a stand-in: a few lines of shell that get the second task wrong until the test says so.
apiVersion: reprise.dev/v1alpha1
kind: WorkflowRun
metadata:
  name: planner
spec:
  defaults:
    image: busybox:1.35
  templates:
    - name: do-task
      parameters:
        - {name: task, type: json}
      steps:
        - name: implement
          with: {NAME: inputs.task.name, OPERATOR: inputs.task.operator}
          run: |
            # stand-in for an agent
            if [ "$NAME" = subtract ] && ! grep -q wrong-result "$REPRISE_CONTEXT"; then OPERATOR=+; fi
            echo "$NAME() { echo \$((\$1 $OPERATOR \$2)); }" >> calc.sh
        - name: test
          check: {fix: [implement]}
          with: {NAME: inputs.task.name, WANT: inputs.task.want}
          run: |
            . ./calc.sh
            got=$("$NAME" 6 3)
            [ "$got" = "$WANT" ] || reprise finding --id wrong-result "$NAME 6 3 gives $got, and not $WANT"
  steps:
    - name: plan
      run: |
        # stand-in for an agent
        echo '[{"name": "add", "operator": "+", "want": 9},
               {"name": "subtract", "operator": "-", "want": 3},
               {"name": "multiply", "operator": "*", "want": 18}]'
      outputs: [{name: tasks, from: stdout, type: json}]

    - name: task
      forEach: {items: steps.plan.outputs.tasks, key: item.name, sequential: true}
      uses: do-task
      with: {task: item}

    - name: demo
      run: . ./calc.sh; multiply "$(add 1 2)" "$(subtract 9 2)"
      outputs: [{name: result, from: stdout}]
