# Cases for `promtool test rules`. A sample comes each minute.
rule_files:
  - ../../k8s/monitoring/prometheus/recording.yml
  - ../../k8s/monitoring/prometheus/alerts.yml
tests:
  - name: callers' mistakes, a few faults and one lost replica raise nothing
    interval: 1m
    input_series:
      - {series: 'up{job="argus-gateway", pod="a"}', values: 1x30}
      - {series: 'up{job="argus-parser", pod="b"}', values: 1x30}
      - {series: 'up{job="argus-parser", pod="c"}', values: 0x30}
      - {series: 'up{job="argus-detector", pod="d"}', values: 1x30}
      - {series: 'up{job="argus-generator", pod="e"}', values: 1x30}
      - {series: 'argus_requests_total{service="gateway", code="OK"}', values: 0+600x30}
      - {series: 'argus_requests_total{service="gateway", code="INVALID_ARGUMENT"}', values: 0+300x30}
      - {series: 'argus_requests_total{service="gateway", code="CANCELLED"}', values: 0+300x30}
      - {series: 'argus_requests_total{service="gateway", code="INTERNAL"}', values: 0+6x30}
      - {series: 'argus_requests_total{service="gateway", code="RESOURCE_EXHAUSTED"}', values: 0+6x30}
      - {series: 'argus_reviews_total{status="reviewed"}', values: 0+600x30}
      - {series: 'argus_reviews_total{status="degraded"}', values: 0+6x30}
      - {series: 'argus_comments_total{source="model"}', values: 0+600x30}
      - {series: 'argus_comments_replaced_total{source="chat", cause="misquotes"}', values: 0+600x30}
      - {series: 'process_start_time_seconds{job="argus-parser", pod="b"}', values: 1x10 2x20}
    promql_expr_test:
      - {expr: "count_over_time(ALERTS[30m])", eval_time: 30m, exp_samples: []}

  - name: a stage whose pods have gone, and one whose pod does not answer
    interval: 1m
    input_series:
      - {series: 'up{job="argus-gateway", pod="a"}', values: 1x10}
      - {series: 'up{job="argus-parser", pod="b"}', values: 1x4 stale}
      - {series: 'up{job="argus-detector", pod="c"}', values: 1x4 0x5}
      - {series: 'up{job="argus-generator", pod="d"}', values: 1x10}
    alert_rule_test:
      - {alertname: ArgusServiceDown, eval_time: 6m}
      - alertname: ArgusServiceDown
        eval_time: 9m
        exp_alerts:
          - exp_labels: {job: argus-parser, severity: critical}
            exp_annotations: {summary: argus-parser has no ready replica.}
          - exp_labels: {job: argus-detector, severity: critical}
            exp_annotations: {summary: argus-detector has no ready replica.}

  - name: failures and refusals, added up over the replicas
    interval: 1m
    input_series:
      - {series: 'argus_requests_total{service="gateway", code="OK", pod="a"}', values: 0+60x15}
      - {series: 'argus_requests_total{service="gateway", code="OK", pod="b"}', values: 0+10x15}
      - {series: 'argus_requests_total{service="gateway", code="UNAVAILABLE", pod="b"}', values: 0+10x15}
      - {series: 'argus_requests_total{service="gateway", code="RESOURCE_EXHAUSTED", pod="b"}', values: 0+20x15}
    alert_rule_test:
      - {alertname: ArgusFailing, eval_time: 4m}
      - alertname: ArgusFailing
        eval_time: 15m
        exp_alerts:
          - exp_labels: {service: gateway, severity: critical}
            exp_annotations: {summary: The gateway fails 10% of its calls.}
      - alertname: ArgusOverloaded
        eval_time: 15m
        exp_alerts:
          - exp_labels: {service: gateway, severity: warning}
            exp_annotations: {summary: The gateway refuses 20% of its calls as too busy.}

  - name: one slow stage, with one replica always busy and one half the time
    interval: 1m
    input_series:
      - {series: 'argus_stage_duration_seconds_bucket{stage="parser", le="10"}', values: 0+90x15}
      - {series: 'argus_stage_duration_seconds_bucket{stage="parser", le="30"}', values: 0+100x15}
      - {series: 'argus_stage_duration_seconds_bucket{stage="parser", le="+Inf"}', values: 0+100x15}
      - {series: 'argus_stage_duration_seconds_bucket{stage="detector", le="10"}', values: 0+99x15}
      - {series: 'argus_stage_duration_seconds_bucket{stage="detector", le="30"}', values: 0+100x15}
      - {series: 'argus_stage_duration_seconds_bucket{stage="detector", le="+Inf"}', values: 0+100x15}
      - {series: 'argus_compute_seconds_sum{stage="parser", pod="a"}', values: 0+60x15}
      - {series: 'argus_compute_seconds_sum{stage="parser", pod="b"}', values: 0+30x15}
    alert_rule_test:
      - alertname: ArgusSlow
        eval_time: 15m
        exp_alerts:
          - exp_labels: {stage: parser, severity: warning}
            exp_annotations: {summary: One call in twenty to the parser takes over 10 s.}
    promql_expr_test:
      - expr: round(100 * stage:argus_model_busy:ratio_rate5m)
        eval_time: 15m
        exp_samples:
          - {labels: '{stage="parser"}', value: 75}

  - name: fallbacks
    interval: 1m
    input_series:
      - {series: 'argus_reviews_total{status="reviewed"}', values: 0+75x15}
      - {series: 'argus_reviews_total{status="degraded"}', values: 0+25x15}
      - {series: 'argus_comments_total{source="chat"}', values: 0+50x15}
      - {series: 'argus_comments_total{source="model"}', values: 0+50x15}
      - {series: 'argus_comments_replaced_total{source="chat", cause="timeout"}', values: 0+25x15}
      - {series: 'argus_comments_replaced_total{source="chat", cause="cut_off"}', values: 0+25x15}
    alert_rule_test:
      - alertname: ArgusDegraded
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: 25% of reviews are degraded.}
      - alertname: ArgusChatFailing
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "The chat model is down, late or cut off for 50% of comments."}

  - name: a pod that is killed again and again
    interval: 1m
    input_series:
      - {series: 'process_start_time_seconds{job="argus-parser", pod="parser-a"}', values: 1x3 2x3 3x3 4x3}
    alert_rule_test:
      - alertname: ArgusRestarting
        eval_time: 15m
        exp_alerts:
          - exp_labels: {job: argus-parser, pod: parser-a, severity: warning}
            exp_annotations: {summary: parser-a has restarted 3 times in half an hour.}
