# Starts a run at 02:30 in Berlin on working days, unless the last one is still going on or paused.
# To start one now: kubectl reprise run --trigger nightly
apiVersion: reprise.dev/v1alpha1
kind: RunTrigger
metadata:
  name: nightly
spec:
  schedule:
    cron: 30 2 * * MON-FRI
    timeZone: Europe/Berlin
  overlap: Skip
  keep: {succeeded: 5, abandoned: 20}
  with:
    day: event.time.substring(0, 10)
  run:
    defaults: {image: "busybox:1.35"}
    steps:
      - name: report
        with: {DAY: inputs.day}
        run: echo "The report for $DAY" > "$REPRISE_OUTPUTS/title"
