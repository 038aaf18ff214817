version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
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
  exclusions:
    presets:
      - std-error-handling

formatters:
  enable:
    - gofmt
