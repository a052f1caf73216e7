# finally: a hook reads the phase of a step that ran and of one that when skipped.
apiVersion: reprise.dev/v1alpha1
kind: WorkflowRun
metadata: {name: pipelinerun-task-execution-status}
spec:
  defaults: {image: "busybox:1.35"}
  failFast: true
  steps:
    - {name: greet, run: echo hello}
    - {name: never, when: false, run: exit 0}
  hooks:
    - name: finally
      events: [succeeded, abandoned]
      required: true
      steps:
        - {name: each, with: {GREET: steps.greet.phase, NEVER: steps.never.phase}, run: echo "$GREET $NEVER"}
        - {name: all, with: {ENDING: event.type}, run: echo "$ENDING"}
