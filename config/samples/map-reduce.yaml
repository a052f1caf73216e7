# Counts words. Each shard is run, retried and reused alone; reduce gets all their files and outputs.
apiVersion: reprise.dev/v1alpha1
kind: WorkflowRun
metadata:
  name: map-reduce
spec:
  inputs:
    text: |
      when a run stops
      the run says why
      and the run goes on
  defaults:
    image: busybox:1.35
  steps:
    - name: split
      with:
        TEXT: inputs.text
      run: |
        mkdir shards words
        awk '{ print > ("shards/" NR) }' "$REPRISE_INPUTS/TEXT"
        ls shards > "$REPRISE_OUTPUTS/shards"
      outputs:
        - name: shards
          type: lines

    - name: map
      forEach:
        items: steps.split.outputs.shards
        parallelism: 10
      with:
        SHARD: item
      retry:
        attempts: 2
      run: |
        tr ' ' '\n' < "shards/$SHARD" > "words/$SHARD"
        wc -l < "words/$SHARD" > "$REPRISE_OUTPUTS/count"
      outputs:
        - name: count
          type: number

    - name: reduce
      with:
        COUNTS: steps.map.keys.map(key, steps.map.items[key].outputs.count)
      run: |
        echo "$COUNTS" > "$REPRISE_OUTPUTS/counts"
        cat words/* | sort | uniq -c | sort -rn | awk 'NR == 1 { print $2 }' > "$REPRISE_OUTPUTS/commonest"
