# Example Prometheus alert rules. They expect a scrape job named cucina, at
# HTTP_ADDR, every 15 seconds. A turn of the real game takes about 8 minutes.
groups:
  - name: cucina
    rules:
      - alert: CucinaDown
        expr: up{job="cucina"} == 0
        for: 1m
        labels: {severity: page}
        annotations:
          summary: The daemon does not answer. See `systemctl status cucina`.

      - alert: CucinaCannotHearTheGame
        expr: cucina_health_ok{part="stream"} == 0
        for: 1m
        labels: {severity: page}
        annotations:
          summary: The game's event stream is closed or silent.

      - alert: CucinaIsNotPlaying
        expr: cucina_play_step_ok == 0
        for: 1m
        labels: {severity: page}
        annotations:
          summary: "The {{ $labels.step }} step of the turn is failing. See `cucina explain`."

      - alert: CucinaIsDegraded
        expr: cucina_health_ok{part!~"stream|play|profit"} == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Health reports a fault in {{ $labels.part }}. See `cucina status`."

      - alert: CucinaLostRecords
        expr: cucina_records_lost_total > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} records will never reach the database. See `cucina status`."

      # The balance would not do: the stipend keeps it rising through small losses.
      - alert: CucinaIsLosingMoney
        expr: cucina_turn_profit < 0 and cucina_paused == 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Two turns running have made a loss. See `cucina explain`.

      - alert: CucinaProfitCollapsed
        expr: cucina_health_ok{part="profit"} == 0 and cucina_paused == 0
        labels: {severity: page}
        annotations:
          summary: The last turn made far less than usual. See `cucina explain`.

      - alert: CucinaIsStillPaused
        expr: cucina_paused == 1
        for: 20m
        labels: {severity: warning}
        annotations:
          summary: The restaurant has been paused for over two turns. `cucina unset PAUSED` reopens it.
