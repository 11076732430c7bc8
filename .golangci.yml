version: "2"

run:
  allow-parallel-runners: true

linters:
  default: standard
  enable:
    - asciicheck
    - bidichk
    - copyloopvar
    - durationcheck
    - errname
    - errorlint
    - gocheckcompilerdirectives
    - gocritic
    - intrange
    - makezero
    - mirror
    - misspell
    - modernize
    - nilnesserr
    - nolintlint
    - reassign
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      rules:
        - name: context-as-argument
        - name: dot-imports
        - name: error-return
        - name: error-strings
        - name: exported
          arguments: [disable-stuttering-check]
        - name: indent-error-flow
        - name: package-comments
        - name: receiver-naming
        - name: superfluous-else
        - name: unreachable-code
        - name: var-declaration
        - name: var-naming
          arguments: [[], [], [{skip-package-name-checks: true}]]
  exclusions:
    presets:
      - std-error-handling
    rules:
      # Inside internal/, a name that explains itself needs no comment.
      - path: (^|/)internal/
        linters: [revive]
        text: "should have comment"
    paths:
      - (^|/)testdata/

formatters:
  enable:
    - gofmt
    - goimports
  exclusions:
    paths:
      - (^|/)testdata/

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
