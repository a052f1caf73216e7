# matrix: each combination, an empty list that runs nothing, and an item that is retried.
apiVersion: reprise.dev/v1alpha1
kind: WorkflowRun
metadata: {name: pipelinerun-with-matrix}
spec:
  defaults: {image: "busybox:1.35"}
  steps:
    - name: browse
      forEach:
        matrix: {platform: [linux], browser: [chrome, firefox]}
      with: {PLATFORM: item.platform, BROWSER: item.browser}
      run: echo "$PLATFORM and $BROWSER"
    - name: empty
      forEach:
        matrix: {version: []}
      run: exit 1
    - name: retried
      forEach:
        matrix: {version: ["1"]}
      retry: {attempts: 2}
      run: echo "attempt $REPRISE_ATTEMPT"; test "$REPRISE_ATTEMPT" = 2
