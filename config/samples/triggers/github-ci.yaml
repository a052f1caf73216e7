# CI for each push, tag and pull request. A newer commit on the same ref cancels the run of the older one, and every
# commit gets its status. Put your repository in place of OWNER/REPO.
#
#   kubectl create secret generic forge --from-literal=token=YOUR-TOKEN
#   kubectl create secret generic ci-webhook --from-literal=secret=THE-SECRET-OF-THE-WEBHOOK
apiVersion: reprise.dev/v1alpha1
kind: RunTemplate
metadata:
  name: ci
spec:
  parameters:
    - {name: commit, description: The whole id of the commit to test.}
    - {name: ref, description: "The ref that has it, such as refs/heads/main."}
  supersede: "'ci ' + inputs.ref"
  git:
    url: https://github.com/OWNER/REPO
    secretRef: {name: forge}
  set: {git.revision: inputs.commit}
  defaults:
    image: busybox:1.35
  hooks:
    - name: status
      events: [started, succeeded, abandoned]
      required: true
      webhook:
        url: https://api.github.com/repos/OWNER/REPO/statuses/
        path: inputs.commit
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
      run: sh ./test.sh
---
apiVersion: reprise.dev/v1alpha1
kind: RunTrigger
metadata:
  name: ci
spec:
  webhook:
    sender: GitHub
    secretRef: {name: ci-webhook}
  # A branch with an open pull request would otherwise be tested twice.
  when: event.type != "push" || event.branch == "main"
  with:
    commit: event.commit
    ref: event.ref
  run:
    template: ci
    abandonAfter: 0s # a failure ends the run, as CI expects
