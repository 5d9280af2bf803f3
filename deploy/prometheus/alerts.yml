groups:
  - name: hookline
    rules:
      - alert: HooklineUndeliveredRising
        expr: sum(increase(hookline_dead_letters_total{code="WEBHOOK_EXHAUSTED"}[15m])) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Undelivered counts are rising.
          action: Run `hookline status` to see which webhooks fail, and replay their dead letters once they are mended.

      - alert: HooklineMostAttemptsFail
        expr: |
          sum(rate(hookline_attempts_total{outcome!="delivered"}[5m])) / sum(rate(hookline_attempts_total[5m])) > 0.5
          and sum(rate(hookline_attempts_total[5m])) > 1
        for: 10m
        labels: { severity: critical }
        annotations:
          summary: More than half of all attempts fail.
          action: If the fault is in your own network, hold everything so that no attempts are spent.

      - alert: HooklineRecordsLost
        # A loss that is found at a start is already counted in the first sample.
        expr: |
          sum(increase(hookline_lost_records_total[1h])) > 0
          or sum(hookline_lost_records_total unless hookline_lost_records_total offset 1h) > 0
        labels: { severity: critical }
        annotations:
          summary: Retention removed records before Hookline had read them.
          action: The log names the topic and the offsets. Raise that topic's retention, and publish those events again.

      - alert: HooklineFallingBehind
        expr: max by (topic) (hookline_topic_overdue_seconds) > 300
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: Records in {{ $labels.topic }} are more than five minutes overdue.
          action: Check that the role which reads this topic is running and ready, and add processes if it is busy.

      - alert: HooklineHistoryBehind
        expr: max(hookline_history_lag_seconds) > 300
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: History is more than five minutes behind. Deliveries go on.
          action: Check ClickHouse and the recorder's /readyz.

      - alert: HooklineInvalidRecords
        expr: sum(increase(hookline_invalid_records_total[15m])) > 0
        labels: { severity: warning }
        annotations:
          summary: A producer is publishing records that are no valid events.
          action: The dashboard's Events page lists them with their reasons.

      - alert: HooklineNotReady
        expr: hookline_ready == 0 or up{job="hookline"} == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} is down or not ready."
          action: Its /readyz and its log say what is wrong.

      # A stopped container leaves DNS, and then has no target to be down.
      - alert: HooklineProcessGone
        expr: count by (role) (last_over_time(up{job="hookline"}[1d])) unless count by (role) (up{job="hookline"})
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: No process of the role {{ $labels.role }} is left.
          action: Start it again. Its log says why it ended.

      - alert: HooklineSourceStuck
        expr: min by (topic) (hookline_source_up) == 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: The source {{ $labels.topic }} is not being read.
          action: The router's log says what it waits for, such as the topic, a right or the schema registry.
