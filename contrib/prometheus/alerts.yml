# Alerts on the metrics of "gpuinv --format prometheus", for rule_files in prometheus.yml. See health.md.
# The times suit the hourly timer: 75 minutes always hold a second run.
groups:
  - name: gpuinv
    rules:
      # gpuinv_passed follows the node's "ignore" and "fail-on". An unverified node does not have it.
      # In the first ten minutes after boot the drivers may still be starting, so the run after them decides.
      - alert: GpuinvNodeFailing
        expr: >-
          gpuinv_passed == 0
          unless on (job, instance) ((gpuinv_collected_timestamp_seconds - node_boot_time_seconds) >= 0 < 600)
        for: 15m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.instance }} fails its GPU checks"
          description: Run "gpuinv check" on the node, or query gpuinv_finding_info, to see what fails it.

      - alert: GpuinvNodeUnverified
        expr: max without (verdict) (gpuinv_verdict{verdict="unverified"}) == 1
        for: 75m
        labels:
          severity: warning
        annotations:
          summary: "gpuinv cannot tell whether {{ $labels.instance }} is healthy"
          description: Run "gpuinv check" on the node, or query gpuinv_finding_info, to see what it could not look at.

      - alert: GpuinvNodeStale
        expr: time() - gpuinv_collected_timestamp_seconds > 3 * 3600
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "The GPU inventory of {{ $labels.instance }} is {{ $value | humanizeDuration }} old"
          description: Look at "systemctl status gpuinv.timer gpuinv.service", and for /etc/gpuinv/pause.

      # Without its file, a node would end every other alert and look well.
      - alert: GpuinvMetricsMissing
        expr: >-
          (last_over_time(gpuinv_collected_timestamp_seconds[1d]) unless gpuinv_collected_timestamp_seconds)
          and on (job, instance) up == 1
        for: 75m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} no longer exports gpuinv's metrics"
          description: Check that gpuinv.prom is in the textfile collector's folder, and that node_exporter can read it.

      - alert: GpuinvNodeIncomplete
        expr: gpuinv_complete == 0
        for: 75m
        labels:
          severity: warning
        annotations:
          summary: "gpuinv could not inspect all of {{ $labels.instance }}"
          description: Query gpuinv_source_status, or run "gpuinv" on the node, to see which source failed.

      - alert: GpuinvBaselineUnchecked
        expr: max without (code, severity, gpu_id, nic_id) (gpuinv_finding_info{code=~"baseline_unverified|baseline_unmatched"})
        for: 75m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} could not be checked against the baseline"
          description: Run "gpuinv check --json" on the node. The baseline is broken, fits no such node, or needs an unread value.
