global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: hookline
    # By name look-up, so that every replica of a scaled service is scraped.
    dns_sd_configs:
      - names: [api, router, dispatcher, scheduler, recorder, replayer]
        type: A
        port: 8420
    relabel_configs:
      - source_labels: [__meta_dns_name]
        target_label: role
