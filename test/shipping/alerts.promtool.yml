rule_files: [../../deploy/prometheus/alerts.yml]
tests:
  - interval: 1m
    input_series:
      - series: hookline_dead_letters_total{code="WEBHOOK_EXHAUSTED"}
        values: 7x20 8+1x20
      - series: hookline_dead_letters_total{code="WEBHOOK_DISABLED"}
        values: 0+5x40
      - series: hookline_attempts_total{outcome="delivered"}
        values: 0+600x20 12000x20
      - series: hookline_attempts_total{outcome="retry"}
        values: 0+120x40
      - series: hookline_lost_records_total
        values: 0x20 3x20
      - series: hookline_invalid_records_total
        values: 0x30 1x10
      - series: hookline_topic_overdue_seconds{topic="hookline.events"}
        values: 0x20 0+60x20
      - series: hookline_history_lag_seconds
        values: 1x20 0+60x20
      - series: hookline_ready{instance="a"}
        values: 1x20 0x20
      - series: hookline_source_up{topic="orders"}
        values: 1x20 0x20
      - series: up{job="hookline",role="api"}
        values: 1x20 stale
    promql_expr_test:
      - expr: count(ALERTS)
        eval_time: 20m
        exp_samples: []
      - expr: count(ALERTS{alertstate="firing"})
        eval_time: 40m
        exp_samples: [{ labels: "{}", value: 9 }]
