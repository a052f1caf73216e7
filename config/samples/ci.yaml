# Lint, test and build run at once, each on its own copy of one tree. Their files merge in package.
apiVersion: reprise.dev/v1alpha1
kind: WorkflowRun
metadata:
  name: ci
spec:
  abandonAfter: 0s # a failure ends the run, as CI expects
  defaults:
    image: busybox:1.35
    timeout: 10m
  workspace:
    exclude: ["*.tmp"]
  steps:
    - name: source
      run: |
        mkdir src reports
        echo 'greet() { echo "hello, $1"; }' > src/greet.sh
        echo 'greet "$@"' > src/main.sh

    - name: lint
      needs: [source]
      allowFailure: true
      run: |
        for file in src/*.sh; do sh -n "$file"; done
        echo clean > reports/lint

    - name: test
      needs: [source]
      run: |
        . src/greet.sh
        greet world > actual.tmp
        [ "$(cat actual.tmp)" = "hello, world" ]
        echo passed > reports/test

    - name: build
      needs: [source]
      run: |
        mkdir bin
        { echo '#!/bin/sh'; cat src/greet.sh src/main.sh; } > bin/greet
        chmod +x bin/greet

    - name: package # without needs, it waits for every step above
      run: |
        bin/greet package
        tar -czf greet.tar.gz bin reports
        tar -tzf greet.tar.gz | grep -v '/$' | sort > "$REPRISE_OUTPUTS/files"
      outputs:
        - name: files
          type: lines
