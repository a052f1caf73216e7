apiVersion: reprise.dev/v1alpha1
kind: RunTemplate
metadata:
  name: pull-request
spec:
  description: Pushes the commits of the run's checkout to a branch, and opens a pull request on GitHub unless one is open.
  parameters:
    - {name: repository, description: "The repository of spec.git, as OWNER/NAME."}
    - {name: branch, description: The branch to push to. It is never forced.}
    - {name: base, default: main, description: The branch to merge into.}
    - {name: title, description: The pull request's title.}
    - {name: body, default: "", description: The pull request's text.}
    - {name: secret, description: A Secret whose key token may read and write pull requests.}
    - {name: api, default: "https://api.github.com", description: The address of GitHub's API.}
    - {name: image, description: "An image with sh, git, curl 7.76 or later, and jq."}
  set: {defaults.image: inputs.image}
  steps:
    - name: push
      with: {BRANCH: inputs.branch}
      effect: true
      run: git push origin "HEAD:refs/heads/$BRANCH"
      confirm: |
        remote=$(git ls-remote origin "refs/heads/$BRANCH")
        if [ "$(echo "$remote" | cut -f1)" = "$(git rev-parse HEAD)" ]; then echo yes; else echo no; fi
    - name: open
      set: {env.TOKEN.valueFrom.secretKeyRef.name: inputs.secret}
      with:
        API: inputs.api
        REPOSITORY: inputs.repository
        BRANCH: inputs.branch
        BASE: inputs.base
        REQUEST: "{'title': inputs.title, 'body': inputs.body, 'head': inputs.branch, 'base': inputs.base}"
      env:
        - {name: TOKEN, valueFrom: {secretKeyRef: {key: token}}}
        - name: FUNCTIONS # what run and confirm share
          value: |
            # api PATH [OPTION...] leaves the answer in $TMPDIR/answer, and prints it if it is a refusal.
            api() {
              url=$API/repos/$(jq -rn 'env.REPOSITORY | split("/") | map(@uri) | join("/")')/$1
              shift
              curl --silent --show-error --fail-with-body --globoff --proto =http,https --oauth2-bearer "$TOKEN" \
                --header 'Accept: application/vnd.github+json' --header 'Content-Type: application/json' \
                --output "$TMPDIR/answer" "$@" --url "$url" || { cat "$TMPDIR/answer"; exit 1; }
            }
            is_open() {
              api pulls --get --data state=open --data-urlencode "head=${REPOSITORY%%/*}:$BRANCH" --data-urlencode "base=$BASE"
              jq '.[0] // empty | {number, url: .html_url}' "$TMPDIR/answer" > "$REPRISE_OUTPUTS/pull" || exit 1
              [ -s "$REPRISE_OUTPUTS/pull" ]
            }
      effect: true
      run: |
        eval "$FUNCTIONS"
        if ! is_open; then
          api pulls --data-binary "@$REPRISE_INPUTS/REQUEST"
          jq '{number, url: .html_url}' "$TMPDIR/answer" > "$REPRISE_OUTPUTS/pull"
        fi
      confirm: |
        eval "$FUNCTIONS"
        if is_open; then echo yes; else echo no; fi
      outputs: [{name: pull, type: json}]
  outputs:
    - {name: number, value: steps.open.outputs.pull.number}
    - {name: url, value: steps.open.outputs.pull.url}
