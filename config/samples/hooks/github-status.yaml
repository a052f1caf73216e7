# Sets a status on the commit that the run checked out. Put your repository in place of OWNER/REPO.
#
#   kubectl create secret generic forge --from-literal=token=YOUR-TOKEN
apiVersion: reprise.dev/v1alpha1
kind: WorkflowRun
metadata:
  name: github-status
spec:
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
        body: |
          {
            "state": {"started": "pending", "succeeded": "success", "abandoned": "failure"}[event.type],
            "context": "reprise",
            "description": "Run " + event.run + " " + event.type
          }
  steps:
    - name: test
      check: {}
      run: test -e .git
