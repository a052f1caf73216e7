# Scores many candidates, holds for a person's choice, and reports on the one chosen.
# With the input seed set to "random", score is no longer reproducible.
apiVersion: reprise.dev/v1alpha1
kind: WorkflowRun
metadata:
  name: screen
spec:
  inputs:
    seed: fixed
    cutoff: 50
  defaults:
    image: busybox:1.35
  steps:
    - name: candidates
      run: |
        mkdir scores
        seq 24 | sed 's/^/compound-/' > "$REPRISE_OUTPUTS/names"
      outputs:
        - name: names
          type: lines

    - name: score
      forEach:
        items: steps.candidates.outputs.names
      with:
        NAME: item
        SEED: inputs.seed
      run: |
        digest=$(echo "$NAME" | md5sum | cut -c1-6)
        echo "$((0x$digest % 100)) $NAME" > "scores/$NAME"
        if [ "$SEED" = random ] && [ "$NAME" = compound-7 ]; then
          cat /proc/sys/kernel/random/uuid > noise.txt
        fi

    - name: rank
      with:
        CUTOFF: inputs.cutoff
      run: |
        cat scores/* | awk -v cutoff="$CUTOFF" '$1 >= cutoff' | LC_ALL=C sort -rn > ranking.txt
        head -n 3 ranking.txt > "$REPRISE_OUTPUTS/best"
      outputs:
        - name: best

    - name: choose
      with:
        Best: steps.rank.outputs.best
      ask:
        question: Which of the best goes to the lab?
        choices: [first, second]

    - name: report
      with:
        CHOICE: steps.choose.outputs.choice
      run: |
        if [ "$CHOICE" = first ]; then line=1; else line=2; fi
        sed -n "${line}p" ranking.txt | tee report.txt > "$REPRISE_OUTPUTS/chosen"
