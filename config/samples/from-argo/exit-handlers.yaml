# onExit: a hook whose steps depend on how the run ended. This run fails on purpose.
apiVersion: reprise.dev/v1alpha1
kind: WorkflowRun
metadata: {name: exit-handlers}
spec:
  defaults: {image: "busybox:1.35"}
  failFast: true
  steps:
    - {name: work, run: echo failing; exit 1}
  hooks:
    - name: exit
      events: [succeeded, abandoned]
      steps:
        - name: notify
          with: {RUN: run.name, ENDING: event.type, PHASE: steps.work.phase, CODE: steps.work.exitCode}
          run: echo "$RUN $ENDING, work $PHASE with $CODE"
        - {name: celebrate, when: event.type == "succeeded", run: echo hooray}
        - {name: cry, when: event.type != "succeeded", run: echo boohoo}
