version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - forbidigo
    - gocognit
    - gocritic
    - intrange
    - misspell
    - modernize
    - nilerr
    - nolintlint
    - rowserrcheck
    - unconvert
    - usestdlibvars
  settings:
    forbidigo:
      forbid:
        - {pattern: '^rapid\.(Check|MakeCheck)$', msg: 'property.Check has a fixed seed'}
    gocognit:
      min-complexity: 25
    depguard:
      rules:
        players-do-not-see-the-arena:
          files:
            - "**/agents/**"
            - "**/brigata/**"
            - "**/intel/**"
            - "**/strategy/**"
            - "**/internal/**"
            - "!**/internal/arena/**"
            - "!**/internal/testkit/**"
            - "!$test"
          deny:
            - pkg: github.com/brigata-di-cucina/cucina/internal/arena
              desc: what plays may know only what the public routes show
        the-vocabulary-stands-alone:
          files:
            - "**/internal/game/**"
            - "!$test"
          deny:
            - pkg: github.com/brigata-di-cucina/cucina
              desc: imports point towards internal/game, never out of it
        no-agent-imports-another:
          list-mode: lax
          files: ["**/agents/internal/**", "!$test"]
          allow:
            - github.com/brigata-di-cucina/cucina/agents/internal/agent
          deny:
            - {pkg: github.com/brigata-di-cucina/cucina/agents, desc: agents meet only in the wiring}
        config-imports-nothing-that-plays:
          list-mode: lax
          files: ["**/internal/config/*.go", "!$test"]
          allow:
            - github.com/brigata-di-cucina/cucina/internal/game$
          deny:
            - {pkg: github.com/brigata-di-cucina/cucina, desc: settings know only the vocabulary}
        the-engine-is-pure:
          list-mode: lax
          files: ["**/strategy/**", "**/internal/planner/**", "**/internal/limits/**", "!$test"]
          allow:
            - github.com/brigata-di-cucina/cucina/internal/game$
            - github.com/brigata-di-cucina/cucina/internal/planner
            - github.com/brigata-di-cucina/cucina/strategy
          deny:
            - {pkg: github.com/brigata-di-cucina/cucina, desc: the engine knows only the vocabulary}
        money-rules-are-pure:
          list-mode: lax
          files: ["**/internal/guard/money/**", "!$test"]
          allow:
            - github.com/brigata-di-cucina/cucina/internal/game$
            - github.com/brigata-di-cucina/cucina/internal/config$
            - github.com/brigata-di-cucina/cucina/internal/state$
          deny:
            - {pkg: github.com/brigata-di-cucina/cucina, desc: money rules make no call}
        the-store-knows-no-player:
          files: ["**/internal/store/**", "!$test"]
          deny:
            - {pkg: github.com/brigata-di-cucina/cucina/agents, desc: the store only keeps records}
            - {pkg: github.com/brigata-di-cucina/cucina/brigata, desc: the store only keeps records}
            - {pkg: github.com/brigata-di-cucina/cucina/intel, desc: the store only keeps records}
            - {pkg: github.com/brigata-di-cucina/cucina/internal/state, desc: the store only keeps records}
            - {pkg: github.com/brigata-di-cucina/cucina/internal/guard, desc: the store only keeps records}
            - {pkg: github.com/brigata-di-cucina/cucina/internal/report, desc: the store only keeps records}
        play-knows-no-console:
          files: ["**/agents/*.go", "**/agents/internal/**", "**/brigata/**", "**/intel/**", "**/internal/router/**", "**/internal/state/**", "**/internal/guard/**", "!$test"]
          deny:
            - {pkg: github.com/brigata-di-cucina/cucina/internal/console, desc: play never waits for those who watch it}
            - {pkg: github.com/brigata-di-cucina/cucina/internal/report, desc: play never waits for those who watch it}
            - {pkg: github.com/brigata-di-cucina/cucina/internal/control, desc: play never waits for those who watch it}
            - {pkg: github.com/brigata-di-cucina/cucina/internal/daemon, desc: play never waits for those who watch it}
        reports-know-no-http:
          files: ["**/internal/report/**", "**/internal/control/**", "!$test"]
          deny:
            - {pkg: github.com/brigata-di-cucina/cucina/internal/console, desc: the console and the commands call these}
            - {pkg: github.com/brigata-di-cucina/cucina/internal/daemon, desc: the console and the commands call these}
            - {pkg: github.com/brigata-di-cucina/cucina/agents, desc: the console and the commands call these}
  exclusions:
    presets:
      - std-error-handling

formatters:
  enable:
    - gofmt
