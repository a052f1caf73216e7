# The spec of every run. The driver adds the witness's volume.
defaults:
  image: busybox:1.35
  env: [{name: POD_IP, valueFrom: {fieldRef: {fieldPath: status.podIP}}}]
  volumeMounts: [{name: witness, mountPath: /witness}]
  pod: {terminationGracePeriodSeconds: 10}
steps:
  - name: prepare
    run: . /witness/step.sh; produce
  - name: shard
    forEach: {items: [a, b, c, d], parallelism: 2}
    retry: {attempts: 2, interruptions: 1}
    run: . /witness/step.sh; produce
  - name: flaky
    needs: [prepare]
    retry: {attempts: 2, interruptions: 3}
    run: . /witness/step.sh; [ "$REPRISE_ATTEMPT" -gt 1 ] || { echo spoilt >>trace/flaky; work; exit 7; }; produce
  - name: implement
    run: . /witness/step.sh; work; reprise save; produce
  - name: review
    check: {fix: [implement], paths: [trace/implement]}
    retry: {attempts: 2, interruptions: 3}
    run: . /witness/step.sh; work; [ "$(wc -l <trace/implement)" -ge 2 ] || exit 7; finish
  - name: publish
    effect: true
    retry: {attempts: 2, interruptions: 3}
    run: . /witness/step.sh; affect
    confirm: if grep -q " effect $REPRISE_RUN publish$" /witness/log; then echo yes; else echo no; fi
  - name: notify
    effect: true
    run: . /witness/step.sh; affect
  - name: report
    run: . /witness/step.sh; produce
