# Posts to a Slack incoming webhook when the run needs someone, and when it ends.
#
#   kubectl create secret generic slack --from-literal=url=YOUR-WEBHOOK-URL
apiVersion: reprise.dev/v1alpha1
kind: WorkflowRun
metadata:
  name: slack
spec:
  defaults:
    image: busybox:1.35
  hooks:
    - name: slack
      events: [paused, succeeded, abandoned]
      webhook:
        urlFrom: {name: slack, key: url}
        # Slack reads &, < and > as markup, and a message can quote a log. The link needs the chart's ui.url.
        body: |
          {"text": ("Run " + event.run + " " + event.type + ". " + event.message)
            .replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;") +
            (event.url == "" ? "" : " <" + event.url.replace("&", "&amp;") + "|Open it>")}
  steps:
    - name: approve
      ask:
        question: Ship build <42> & its docs?
        choices: [ship, drop]
