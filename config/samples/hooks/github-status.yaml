# Sets a status on a commit. Put your repository in place of OWNER/REPO, and the commit's whole id in place of COMMIT.
# Since the id is given, a checkout that fails is reported too.
#
#   kubectl create secret generic forge --from-literal=token=YOUR-TOKEN
apiVersion: reprise.dev/v1alpha1
kind: WorkflowRun
metadata:
  name: github-status
spec:
  inputs: {commit: COMMIT}
  set: {git.revision: inputs.commit}
  abandonAfter: 0s
  defaults:
    image: busybox:1.35
  git:
    url: https://github.com/OWNER/REPO
    secretRef: {name: forge}
  hooks:
    - name: status
      events: [started, succeeded, abandoned]
      required: true
      webhook:
        url: https://api.github.com/repos/OWNER/REPO/statuses/
        path: git.commit
        headers:
          - {name: Accept, value: application/vnd.github+json}
          - {name: Authorization, value: "Bearer ", valueFrom: {name: forge, key: token}}
        # GitHub has no state for a cancelled run. "error" says that there is no verdict on the commit.
        body: |
          {
            "state": event.reason == "Cancelled" ? "error" : {"started": "pending", "succeeded": "success", "abandoned": "failure"}[event.type],
            "context": "reprise",
            "description": "Run " + event.run + " " + (event.reason == "Cancelled" ? "cancelled" : event.type)
          }
  steps:
    - name: test
      check: {}
      run: test -e .git
