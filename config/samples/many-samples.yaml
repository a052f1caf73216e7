# Takes each sample through three stages by itself, and then reports on all. A sample that fails holds no other,
# and a fork with a longer list runs only the new ones:
#
#   kubectl reprise fork many-samples --name more --input 'samples=[…]'
apiVersion: reprise.dev/v1alpha1
kind: WorkflowRun
metadata:
  name: many-samples
spec:
  inputs:
    samples:
      - {id: s1, reads: NNGATTACAGC, memory: 64Mi}
      - {id: s2, reads: GGCGCCATNN, memory: 64Mi}
      - {id: s3, reads: NATATTAGCN, memory: 128Mi}
  defaults:
    image: busybox:1.35
  steps:
    - name: sample
      forEach: {items: inputs.samples, key: item.id}
      steps:
        - name: trim
          with: {ID: item.id, READS: item.reads}
          run: echo "$READS" | tr -d N > "$ID.trimmed"
        - name: split
          set: {resources.limits.memory: item.memory}
          with: {ID: item.id}
          run: fold -w 1 "$ID.trimmed" > "$ID.bases"
        - name: count
          with: {ID: item.id}
          run: grep -c '[GC]' "$ID.bases"
          outputs: [{name: gc, from: stdout, type: number}]
      outputs:
        - {name: gc, value: steps.count.outputs.gc}

    - name: report
      with:
        TABLE: steps.sample.keys.map(id, string(steps.sample.items[id].outputs.gc) + " " + id).join("\n")
      run: echo "$TABLE" | sort -rn | awk 'NR == 1 { print $2 }'
      outputs: [{name: richest, from: stdout}]
  outputs:
    - {name: richest, value: steps.report.outputs.richest}
