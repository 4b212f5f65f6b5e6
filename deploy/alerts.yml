# Sample Prometheus rules, for the servers of one cloud scraped as the job "nucleon".
groups:
  - name: nucleon
    rules:
      - alert: NucleonDown
        expr: up{job="nucleon"} == 0
        for: 2m
        labels: {severity: critical}
        annotations: {summary: "{{ $labels.instance }} does not answer."}
      - alert: NucleonStoreDown
        expr: nucleon_store_up == 0
        for: 1m
        labels: {severity: critical}
        annotations: {summary: "{{ $labels.instance }} cannot reach its database, or cannot write to it."}
      - alert: NucleonHalted
        expr: nucleon_halted == 1
        for: 0m
        labels: {severity: critical}
        annotations: {summary: "The service is halted. nucleon doctor says why."}
      - alert: NucleonNoWorker
        expr: sum(nucleon_lock_holder) != 1
        for: 1m
        labels: {severity: critical}
        annotations: {summary: "No one server is writing to OVN. Run nucleon doctor."}
      - alert: NucleonOvnLag
        expr: max(nucleon_ovn_lag_seconds) > 30
        for: 1m
        labels: {severity: warning}
        annotations: {summary: "Changes are slow to reach OVN."}
      - alert: NucleonNorthdLag
        expr: max(nucleon_northd_lag_seconds) > 60
        for: 1m
        labels: {severity: critical}
        annotations: {summary: "ovn-northd does not answer, so no change reaches the hosts."}
      - alert: NucleonRefused
        expr: max(nucleon_ovn_refused_resources) > 0
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "OVN refuses some resources. nucleon sync check says why."}
      - alert: NucleonNovaBacklog
        expr: max(nucleon_outbox_age_seconds) > 60
        for: 1m
        labels: {severity: critical}
        annotations: {summary: "Nova is not accepting events, so servers will fail to boot."}
      - alert: NucleonNotificationsLate
        expr: max(nucleon_notifications_age_seconds) > 300
        for: 1m
        labels: {severity: warning}
        annotations: {summary: "Notifications are not being sent. Run nucleon doctor."}
      - alert: NucleonNotificationsBacklog
        expr: max(nucleon_notifications_backlog) > min(nucleon_notifications_max_backlog) / 10
        for: 1m
        labels: {severity: critical}
        annotations: {summary: "{{ $value }} notifications wait, over a tenth of the outbox's bound."}
      - alert: NucleonNotificationsDropped
        expr: sum(increase(nucleon_notifications_dropped_total[10m])) > 0
        for: 0m
        labels: {severity: critical}
        annotations: {summary: "The outbox is at its bound, and the oldest notifications are lost."}
      - alert: NucleonDeadAgents
        expr: max(nucleon_agents{state="dead"}) > 0
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "{{ $value }} agents do not answer."}
      - alert: NucleonQueue
        expr: nucleon_write_queue_depth > 512
        for: 2m
        labels: {severity: warning}
        annotations: {summary: "Writes arrive faster than the database commits them."}
      - alert: NucleonErrors
        expr: sum(rate(nucleon_request_duration_seconds_count{status="5xx"}[5m])) > 0.1
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "Requests are failing."}
      - alert: NucleonSlow
        expr: histogram_quantile(0.99, sum by (le) (rate(nucleon_request_duration_seconds_bucket{method="GET"}[5m]))) > 1
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "One read in a hundred takes over a second."}
      - alert: NucleonCertificate
        expr: nucleon_certificate_expiry_timestamp_seconds - time() < 14 * 86400
        for: 1h
        labels: {severity: warning}
        annotations: {summary: "A certificate of {{ $labels.instance }} expires within two weeks."}
      - alert: NucleonNeutronRunning
        expr: max(nucleon_neutron_running) == 1
        labels: {severity: critical}
        annotations: {summary: "A Neutron is running beside nucleon, and must be stopped. `nucleon doctor` says how it was seen."}
