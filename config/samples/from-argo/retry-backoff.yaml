# retryStrategy: ten retries with a wait that doubles. This step fails twice.
apiVersion: reprise.dev/v1alpha1
kind: WorkflowRun
metadata: {name: retry-backoff}
spec:
  steps:
    - name: flaky
      image: "busybox:1.35"
      retry: {attempts: 11, backoff: 1s, maxBackoff: 5s}
      run: echo "attempt $REPRISE_ATTEMPT"; test "$REPRISE_ATTEMPT" -ge 3
