groups:
  - name: argus-alerts
    rules:
      - alert: ArgusServiceDown
        expr: >
          absent(job:argus_replicas:count{job="argus-gateway"})
          or absent(job:argus_replicas:count{job="argus-parser"})
          or absent(job:argus_replicas:count{job="argus-detector"})
          or absent(job:argus_replicas:count{job="argus-generator"})
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.job }} has no ready replica."

      # A caller's own mistakes do not count.
      - alert: ArgusFailing
        expr: >
          sum by (service) (service_code:argus_requests:rate5m{code=~"INTERNAL|UNAVAILABLE|DEADLINE_EXCEEDED"})
          / sum by (service) (service_code:argus_requests:rate5m) > 0.05
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: The {{ $labels.service }} fails {{ $value | humanizePercentage }} of its calls.

      - alert: ArgusOverloaded
        expr: >
          sum by (service) (service_code:argus_requests:rate5m{code="RESOURCE_EXHAUSTED"})
          / sum by (service) (service_code:argus_requests:rate5m) > 0.01
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The {{ $labels.service }} refuses {{ $value | humanizePercentage }} of its calls as too busy.

      - alert: ArgusSlow
        expr: histogram_quantile(0.95, stage_le:argus_stage_duration_seconds_bucket:rate5m) > 10
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: One call in twenty to the {{ $labels.stage }} takes over 10 s.

      - alert: ArgusDegraded
        expr: sum(status:argus_reviews:rate5m{status="degraded"}) / sum(status:argus_reviews:rate5m) > 0.05
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanizePercentage }} of reviews are degraded."

      - alert: ArgusChatFailing
        expr: >
          sum(rate(argus_comments_replaced_total{source="chat", cause=~"timeout|error|cut_off"}[5m]))
          / sum(rate(argus_comments_total[5m])) > 0.25
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The chat model is down, late or cut off for {{ $value | humanizePercentage }} of comments.

      - alert: ArgusRestarting
        expr: changes(process_start_time_seconds{job=~"argus-.+"}[30m]) > 2
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.pod }} has restarted {{ $value }} times in half an hour."
