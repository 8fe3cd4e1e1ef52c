groups:
  - name: realmctl
    rules:
      - alert: RealmctlDown
        expr: up{job="realmctl"} == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: realmctl at {{ $labels.instance }} does not answer
          description: Check that `realmctl serve` runs, and see its log.

      - alert: RealmctlLoopStuck
        expr: rate(realmctl_passes_total[2m]) == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: The controller's loop does not turn
          description: See the service's log, and restart it.

      - alert: WorldserverOutOfSight
        expr: realmctl_condition{type="BridgeConnected"} == 0
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: The worldserver's Lua bridge is not calling
          description: Start the worldserver. If it runs, `realmctl doctor` checks the link.

      - alert: RealmStalled
        expr: realmctl_condition{type="Stalled"} == 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: A change is held, a step keeps failing, or the database is lost
          description: "`realmctl status` gives the reason and the next step."

      - alert: RealmFilesUnusable
        expr: realmctl_condition{type="SourceValid"} == 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The realm files are invalid or unreachable
          description: "`realmctl status` names the file and the line."

      - alert: ProtectedCharacterDied
        expr: realmctl_condition{type="ControlPlaneFault"} == 1
        labels: {severity: warning}
        annotations:
          summary: A character died in spite of plot armor
          description: "`realmctl status` says who."

      # Logins are paced, so a pool that is still growing is left alone.
      - alert: PoolShort
        expr: >-
          realmctl_pool_online < 0.9 * realmctl_pool_target
          and delta(realmctl_pool_online[10m]) <= 0
          unless on (job, instance) realmctl_suspended == 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.pool }} stays under its target"
          description: The dashboard's overview gives the reason beside the pool.

      - alert: WorldTickSlow
        expr: avg_over_time(realmctl_world_tick_seconds[5m]) > 0.3
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: A world tick takes over 300 ms, and players feel it
          description: "Lower the pools' targets, with `loader: {surplus: drain}`."

      - alert: HumanWaitsLong
        expr: realmctl_longest_wait_seconds > 300
        labels: {severity: warning}
        annotations:
          summary: A human has waited over 5 minutes in the {{ $labels.queue }} queue
          description: "`realmctl parties` says what is missing."
