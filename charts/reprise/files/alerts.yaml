groups:
  - name: reprise
    rules:
      - alert: RepriseHasNoLeader
        expr: absent(reprise_runs)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No manager drives runs.
          description: Running steps go on, but nothing is journalled or started. Look at the pods of the Deployment reprise-manager.
      - alert: RepriseStoreUnavailable
        expr: sum(reprise_runs{reason="WaitingForStore"}) > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: The store is full or out of reach.
          description: The Ready condition of a waiting run has the cause.
      - alert: RepriseNamespaceNearStoreLimit
        expr: max(reprise_store_fullest_namespace_ratio) > 0.9
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: A namespace holds more than 90% of its limit in the store.
          description: '"kubectl reprise du -A" shows which. At the limit, its runs pause as StoreLimit.'
      - alert: RepriseRunQuarantined
        expr: sum(reprise_runs{reason="Quarantined"}) > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Checkpoints or stored files are missing or altered.
          description: Find the runs with "kubectl reprise ls -A", and the damage with "kubectl reprise verify".
      - alert: RepriseRunStalled
        expr: max by (reason) (reprise_oldest_pause_age_seconds{reason!~"Budget|DecisionRequired|Suspended"}) > 4 * 3600
        labels: {severity: warning}
        annotations:
          summary: A run has needed a person for more than four hours ({{ $labels.reason }}).
          description: '"kubectl reprise ls -A" lists paused runs with their ways on.'
      - alert: RepriseHandOversSlow
        expr: histogram_quantile(0.9, sum by (le) (rate(reprise_handover_seconds_bucket[10m]))) > 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Steps wait more than a second for their checkpoints.
          description: The API server or the store is slow, or the manager lacks CPU.
      - alert: RepriseTriggerNotReady
        expr: sum by (reason) (reprise_triggers{reason=~"InvalidSpec|InvalidRun|CreateFailed|WaitingForListener"}) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: A trigger cannot start its runs ({{ $labels.reason }}).
          description: '"kubectl get runtriggers -A" shows which, and its Ready condition has the cause.'
      - alert: RepriseTriggerLostEvent
        expr: sum by (outcome) (increase(reprise_trigger_events_total{outcome=~"Failed|Missed"}[1h])) > 0
        labels: {severity: warning}
        annotations:
          summary: A tick or a delivery has started no run ({{ $labels.outcome }}).
          description: The trigger has a warning event, and its status.events has the cause.
