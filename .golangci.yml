version: "2"

run:
  build-tags: [e2e]
  allow-serial-runners: true

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errname
    - errorlint
    - exptostd
    - funlen
    - ginkgolinter
    - gocognit
    - gocritic
    - godox
    - intrange
    - misspell
    - modernize
    - nilerr
    - nilnesserr
    - nolintlint
    - nosprintfhostport
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    depguard:
      rules:
        runner:
          files: ["**/cmd/reprise/**", "**/internal/protocol/**", "**/internal/runner/**", "**/internal/storage/workspace/**", "**/internal/core/tree/**", "**/internal/core/evidence/**", "!$test"]
          deny:
            - {pkg: k8s.io, desc: the runner is copied into every pod and stays small}
            - {pkg: sigs.k8s.io, desc: the runner is copied into every pod and stays small}
            - {pkg: gocloud.dev, desc: the runner reaches the store only through the gateway}
        pure:
          files: ["**/internal/core/engine/**", "**/internal/core/graph/**", "**/internal/core/record/**", "**/internal/core/evidence/**", "**/internal/core/gitignore/**", "!$test"]
          deny:
            - {pkg: os, desc: the engine does no I/O}
            - {pkg: net/http, desc: the engine does no I/O}
            - {pkg: k8s.io/client-go, desc: the engine has no client}
            - {pkg: sigs.k8s.io/controller-runtime, desc: the engine has no client}
    funlen:
      lines: 70
      statements: 50
    gocognit:
      min-complexity: 30
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      enable-default-rules: true
      rules:
        - name: dot-imports
          arguments:
            - allowedPackages: [github.com/onsi/ginkgo/v2, github.com/onsi/gomega]
    staticcheck:
      dot-import-whitelist: [github.com/onsi/ginkgo/v2, github.com/onsi/gomega]
  exclusions:
    presets: [std-error-handling]
    rules:
      # Each event has apply for the sake of one interface, and not all of them can fail.
      - {path: ^internal/core/record/, linters: [unparam], text: \)\.apply - result 0}
      # A table of cases is long without being hard to read.
      - {path: _test\.go, linters: [funlen]}

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/reprise-dev/reprise]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
