# Add these to your own Prometheus. Give each realm's address as a target of this job.
rule_files:
  - realmctl.rules.yml

scrape_configs:
  - job_name: realmctl
    scrape_interval: 15s
    static_configs:
      - targets: ["127.0.0.1:3000"]
