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
        the-linker-can-drop-unused-methods:
          files: ["!$test"]
          deny:
            - {pkg: html/template, desc: "a template calls methods by name, so all are linked, which adds 7 MB to the daemon's memory"}
            - {pkg: text/template, desc: "a template calls methods by name, so all are linked, which adds 7 MB to the daemon's memory"}
        the-vocabulary-stands-alone:
          files: ["**/internal/game/*.go", "!$test"]
          deny:
            - {pkg: github.com/brigata-di-cucina/cucina, desc: "imports point towards internal/game, never out of it"}
        the-platform-knows-only-the-vocabulary:
          list-mode: lax
          files: ["**/internal/platform/**", "**/internal/game/*/**", "!$test"]
          allow:
            - github.com/brigata-di-cucina/cucina/internal/game
            - github.com/brigata-di-cucina/cucina/internal/platform
          deny:
            - {pkg: github.com/brigata-di-cucina/cucina, desc: "settings, logs and the game's clients know nothing of play"}
        no-agent-imports-another:
          list-mode: lax
          files: ["**/agents/internal/**", "!$test"]
          allow:
            - github.com/brigata-di-cucina/cucina/agents/internal/agent
            - github.com/brigata-di-cucina/cucina/agents/internal/magazzini/trading
            - github.com/brigata-di-cucina/cucina/agents/internal/stagista/news
          deny:
            - {pkg: github.com/brigata-di-cucina/cucina/agents, desc: agents meet only in the wiring}
        the-engine-is-pure:
          list-mode: lax
          files: ["**/strategy/**", "!**/strategy/policy/**", "**/internal/play/guard/limits/**", "!$test"]
          allow:
            - github.com/brigata-di-cucina/cucina/internal/game$
            - github.com/brigata-di-cucina/cucina/strategy
          deny:
            - {pkg: github.com/brigata-di-cucina/cucina, desc: the engine knows only the vocabulary}
        money-rules-are-pure:
          list-mode: lax
          files: ["**/internal/play/guard/money/**", "!$test"]
          allow:
            - github.com/brigata-di-cucina/cucina/internal/game$
            - github.com/brigata-di-cucina/cucina/internal/platform/config$
            - github.com/brigata-di-cucina/cucina/internal/play/state$
          deny:
            - {pkg: github.com/brigata-di-cucina/cucina, desc: money rules make no call}
        the-store-knows-no-player:
          files: ["**/internal/store/**", "**/internal/llm/**", "!$test"]
          deny:
            - {pkg: github.com/brigata-di-cucina/cucina/agents, desc: the store and the model client serve those who play}
            - {pkg: github.com/brigata-di-cucina/cucina/brigata, desc: the store and the model client serve those who play}
            - {pkg: github.com/brigata-di-cucina/cucina/intel, desc: the store and the model client serve those who play}
            - {pkg: github.com/brigata-di-cucina/cucina/internal/play, desc: the store and the model client serve those who play}
            - {pkg: github.com/brigata-di-cucina/cucina/internal/operator, desc: the store and the model client serve those who play}
        play-knows-no-operator:
          files: ["**/agents/**", "**/brigata/**", "**/intel/**", "**/internal/play/**", "!**/internal/play/daemon/**", "!$test"]
          deny:
            - {pkg: github.com/brigata-di-cucina/cucina/internal/operator, desc: play never waits for those who watch it}
            - {pkg: github.com/brigata-di-cucina/cucina/internal/play/daemon, desc: the daemon wires the parts together}
        reports-know-no-http:
          files: ["**/internal/operator/report/**", "**/internal/operator/control/**", "!$test"]
          deny:
            - {pkg: github.com/brigata-di-cucina/cucina/internal/operator/console, desc: the console and the commands call these}
            - {pkg: github.com/brigata-di-cucina/cucina/internal/play/daemon, desc: the console and the commands call these}
            - {pkg: github.com/brigata-di-cucina/cucina/agents, desc: the console and the commands call these}
  exclusions:
    presets:
      - std-error-handling

formatters:
  enable:
    - gofmt
