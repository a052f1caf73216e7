apiVersion: reprise.dev/v1alpha1
kind: RunTemplate
metadata:
  name: fetch
spec:
  description: Downloads a URL, or an object of an S3 bucket, into the workspace.
  parameters:
    - {name: url, description: "An http or https URL. That of an object is like https://BUCKET.s3.REGION.amazonaws.com/KEY."}
    - {name: path, description: "Where to put the file, relative to the workspace."}
    - {name: sha256, default: "", description: The digest that the file must have. By default any will do.}
    - name: secret
      default: ""
      description: >-
        A Secret with the key token, which is sent as a bearer token, or for a bucket with AWS_ACCESS_KEY_ID,
        AWS_SECRET_ACCESS_KEY and perhaps AWS_SESSION_TOKEN. By default the request is anonymous.
    - {name: region, default: us-east-1, description: The bucket's region.}
    - {name: image, default: "docker.io/curlimages/curl:8.16.0", description: An image with sh and curl 7.75 or later.}
  steps:
    - name: download
      set:
        image: inputs.image
        envFrom: "inputs.secret == '' ? [] : [{'prefix': 'TRANSFER_', 'secretRef': {'name': inputs.secret}}]"
      with: {URL: inputs.url, FILE: inputs.path, SHA256: inputs.sha256, REGION: inputs.region}
      retry: {attempts: 3, exitCodes: [75]}
      run: |
        request() {
          if [ -n "${TRANSFER_AWS_ACCESS_KEY_ID-}" ]; then
            set -- "$@" --aws-sigv4 "aws:amz:$REGION:s3" --user "$TRANSFER_AWS_ACCESS_KEY_ID:$TRANSFER_AWS_SECRET_ACCESS_KEY" \
              --header 'x-amz-content-sha256: UNSIGNED-PAYLOAD'
            [ -z "${TRANSFER_AWS_SESSION_TOKEN-}" ] || set -- "$@" --header "x-amz-security-token: $TRANSFER_AWS_SESSION_TOKEN"
          elif [ -n "${TRANSFER_token-}" ]; then
            set -- "$@" --location --oauth2-bearer "$TRANSFER_token"
          else
            set -- "$@" --location
          fi
          curl --silent --show-error --globoff --proto =http,https --write-out '%{http_code}' "$@" --url "$URL"
        }
        status=$(request --output "$TMPDIR/body") || exit 75
        case $status in
          200) ;;
          429 | 5??) echo "The server answered $status."; exit 75 ;;
          *) echo "The server answered $status."; exit 1 ;;
        esac
        digest=$(sha256sum < "$TMPDIR/body" | cut -d' ' -f1)
        if [ "${SHA256:-$digest}" != "$digest" ]; then
          echo "The download has the SHA-256 $digest, and not $SHA256."
          exit 1
        fi
        mkdir -p "$(dirname "./$FILE")"
        mv "$TMPDIR/body" "./$FILE"
        echo "$digest" > "$REPRISE_OUTPUTS/sha256"
      outputs: [{name: sha256}]
  outputs:
    - {name: sha256, value: steps.download.outputs.sha256}
