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
        core:
          files: ["**/internal/core/**", "!$test"]
          deny:
            - {pkg: os, desc: the core does no I/O}
            - {pkg: syscall, desc: the core does no I/O}
            - {pkg: io/ioutil, desc: the core does no I/O}
            - {pkg: net$, desc: the core does no I/O}
            - {pkg: net/http, desc: the core does no I/O}
            - {pkg: golang.org/x/sys, desc: the core does no I/O}
            - {pkg: k8s.io/client-go, desc: the core reads through interfaces that its callers provide}
            - {pkg: sigs.k8s.io/controller-runtime, desc: the core reads through interfaces that its callers provide}
            - {pkg: gocloud.dev, desc: the core reads through interfaces that its callers provide}
            - {pkg: github.com/reprise-dev/reprise/internal/storage, desc: the core reads through interfaces that its callers provide}
        shared:
          files: ["**/api/**", "**/internal/core/**", "**/internal/protocol/**", "**/internal/storage/**", "!$test"]
          deny:
            - {pkg: github.com/reprise-dev/reprise/internal/manager, desc: shared code imports no program}
            - {pkg: github.com/reprise-dev/reprise/controllers, desc: shared code imports no program}
            - {pkg: github.com/reprise-dev/reprise/internal/runner, desc: shared code imports no program}
            - {pkg: github.com/reprise-dev/reprise/internal/plugin, desc: shared code imports no program}
        manager:
          files: ["**/cmd/manager/**", "**/cmd/manager-buckets/**", "**/controllers/**", "**/internal/manager/**", "!$test"]
          deny:
            - {pkg: github.com/reprise-dev/reprise/internal/runner, desc: "programs share only core, storage and protocol"}
            - {pkg: github.com/reprise-dev/reprise/internal/plugin, desc: "programs share only core, storage and protocol"}
        plugin:
          files: ["**/cmd/kubectl-reprise/**", "**/internal/plugin/**", "!$test"]
          deny:
            - {pkg: github.com/reprise-dev/reprise/internal/manager, desc: "programs share only core, storage and protocol"}
            - {pkg: github.com/reprise-dev/reprise/controllers, desc: "programs share only core, storage and protocol"}
            - {pkg: github.com/reprise-dev/reprise/internal/runner, desc: "programs share only core, storage and protocol"}
        runner:
          files: ["**/cmd/reprise/**", "**/internal/runner/**", "!$test"]
          deny:
            - {pkg: github.com/reprise-dev/reprise/internal/manager, desc: "programs share only core, storage and protocol"}
            - {pkg: github.com/reprise-dev/reprise/controllers, desc: "programs share only core, storage and protocol"}
            - {pkg: github.com/reprise-dev/reprise/internal/plugin, desc: "programs share only core, storage and protocol"}
        # This covers the runner and every package that it links.
        no-kubernetes:
          files: ["**/cmd/reprise/**", "**/internal/runner/**", "**/internal/protocol/**", "**/internal/version/**", "**/internal/storage/workspace/**", "**/internal/core/content/**", "**/internal/core/duration/**", "**/internal/core/evidence/**", "**/internal/core/gitignore/**", "**/internal/core/phrase/**", "**/internal/core/tree/**", "!$test"]
          deny:
            - {pkg: k8s.io, desc: the runner is copied into every pod and stays small}
            - {pkg: sigs.k8s.io, desc: the runner is copied into every pod and stays small}
            - {pkg: github.com/reprise-dev/reprise/api, desc: the runner is copied into every pod and stays small}
            - {pkg: gocloud.dev, desc: the runner reaches the store only through the gateway}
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
