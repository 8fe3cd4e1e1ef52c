# For `promtool test rules`. The realm `well` has every series too, and no alert.
rule_files: [../../deploy/prometheus/realmctl.rules.yml]

tests:
  - interval: 1m
    input_series:
      - {series: 'up{job="realmctl", instance="ill"}', values: 0x30}
      - {series: 'realmctl_passes_total{instance="ill"}', values: 7x30}
      - {series: 'realmctl_condition{type="BridgeConnected", instance="ill"}', values: 0x30}
      - {series: 'realmctl_condition{type="SourceValid", instance="ill"}', values: 0x30}
      - {series: 'realmctl_condition{type="Stalled", instance="ill"}', values: 1x30}
      - {series: 'realmctl_condition{type="ControlPlaneFault", instance="ill"}', values: 1x30}
      - {series: 'realmctl_pool_online{instance="ill"}', values: 240x30}
      - {series: 'realmctl_pool_target{instance="ill"}', values: 300x30}
      - {series: 'realmctl_world_tick_seconds{instance="ill"}', values: 0.5x30}
      - {series: 'realmctl_longest_wait_seconds{instance="ill"}', values: 0+60x30}

      - {series: 'up{job="realmctl", instance="well"}', values: 1x30}
      - {series: 'realmctl_passes_total{instance="well"}', values: 0+240x30}
      - {series: 'realmctl_condition{type="BridgeConnected", instance="well"}', values: 1x28 0 0}
      - {series: 'realmctl_condition{type="SourceValid", instance="well"}', values: 1x30}
      - {series: 'realmctl_condition{type="Stalled", instance="well"}', values: 0x30}
      - {series: 'realmctl_condition{type="ControlPlaneFault", instance="well"}', values: 0x30}
      - {series: 'realmctl_pool_online{instance="well"}', values: 0+30x30}
      - {series: 'realmctl_pool_target{instance="well"}', values: 5000x30}
      - {series: 'realmctl_world_tick_seconds{instance="well"}', values: 0.05x30}
      - {series: 'realmctl_longest_wait_seconds{instance="well"}', values: 20x30}

      - {series: 'realmctl_suspended{instance="suspended"}', values: 1x30}
      - {series: 'realmctl_pool_online{instance="suspended"}', values: 0x30}
      - {series: 'realmctl_pool_target{instance="suspended"}', values: 300x30}
    promql_expr_test:
      - expr: count by (instance) (count by (instance, alertname) (ALERTS{alertstate="firing"}))
        eval_time: 30m
        exp_samples:
          - {labels: '{instance="ill"}', value: 9}
