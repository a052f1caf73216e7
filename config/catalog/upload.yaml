apiVersion: reprise.dev/v1alpha1
kind: RunTemplate
metadata:
  name: upload
spec:
  description: Sends a file of the workspace with PUT to a URL, or to an object of an S3 bucket.
  parameters:
    - {name: path, description: "The file, relative to the workspace."}
    - {name: url, description: "An http or https URL. That of an object is like https://BUCKET.s3.REGION.amazonaws.com/KEY."}
    - name: secret
      default: ""
      description: >-
        A Secret with the key token, which is sent as a bearer token, or for a bucket with AWS_ACCESS_KEY_ID,
        AWS_SECRET_ACCESS_KEY and perhaps AWS_SESSION_TOKEN. By default the request is anonymous.
    - {name: region, default: us-east-1, description: The bucket's region.}
    - {name: image, default: "docker.io/curlimages/curl:8.16.0", description: An image with sh and curl 7.75 or later.}
  steps:
    - name: put
      set:
        image: inputs.image
        envFrom: "inputs.secret == '' ? [] : [{'prefix': 'TRANSFER_', 'secretRef': {'name': inputs.secret}}]"
      with: {URL: inputs.url, FILE: inputs.path, REGION: inputs.region}
      env:
        - name: FUNCTIONS # what run and confirm share
          value: |
            request() {
              if [ -n "${TRANSFER_AWS_ACCESS_KEY_ID-}" ]; then
                set -- "$@" --aws-sigv4 "aws:amz:$REGION:s3" --user "$TRANSFER_AWS_ACCESS_KEY_ID:$TRANSFER_AWS_SECRET_ACCESS_KEY" \
                  --header 'x-amz-content-sha256: UNSIGNED-PAYLOAD'
                [ -z "${TRANSFER_AWS_SESSION_TOKEN-}" ] || set -- "$@" --header "x-amz-security-token: $TRANSFER_AWS_SESSION_TOKEN"
              elif [ -n "${TRANSFER_token-}" ]; then
                set -- "$@" --oauth2-bearer "$TRANSFER_token"
              fi
              curl --silent --show-error --globoff --proto =http,https --write-out '%{http_code}' "$@" --url "$URL"
            }
      effect: true
      run: |
        eval "$FUNCTIONS"
        status=$(request --upload-file "./$FILE" --output /dev/null)
        case $status in
          2??) ;;
          *) echo "The server answered $status."; exit 1 ;;
        esac
      confirm: |
        eval "$FUNCTIONS"
        case $(request --output "$TMPDIR/body") in
          200) if cmp -s "$TMPDIR/body" "./$FILE"; then echo yes; else echo no; fi ;;
          404) echo no ;;
          *) echo "The server does not say what it has." ;;
        esac
