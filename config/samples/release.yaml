# The last step fails until the Secret exists. After a resume, only that step runs again.
#
#   kubectl create secret generic registry --from-literal=token=s3cr3t-t0ken
apiVersion: reprise.dev/v1alpha1
kind: WorkflowRun
metadata:
  name: release
spec:
  inputs:
    version: 1.4.0
  defaults:
    image: busybox:1.35
  steps:
    - name: build
      with:
        VERSION: inputs.version
      run: |
        echo "app $VERSION, built at $(date +%T)" > app
        sha256sum app | cut -c1-12 > "$REPRISE_OUTPUTS/checksum"
      outputs:
        - name: checksum

    - name: test
      run: grep -q '^app ' app

    - name: publish
      with:
        CHECKSUM: steps.build.outputs.checksum
      env:
        - name: TOKEN
          valueFrom:
            secretKeyRef: {name: registry, key: token, optional: true}
      run: |
        if [ -z "$TOKEN" ]; then
          echo "401 Unauthorized: the Secret registry has no token"
          exit 1
        fi
        echo "published $(cat app) (checksum $CHECKSUM) with token $TOKEN"
