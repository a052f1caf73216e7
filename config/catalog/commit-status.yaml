apiVersion: reprise.dev/v1alpha1
kind: RunTemplate
metadata:
  name: commit-status
spec:
  description: Sets a commit's status on GitHub.
  parameters:
    - {name: repository, description: "The repository, as OWNER/NAME."}
    - {name: commit, description: "The commit's id, such as git.commit."}
    - {name: state, description: "One of pending, success, failure and error."}
    - {name: context, default: reprise, description: The name that sets this status apart from the commit's others.}
    - {name: description, default: "", description: A short text to show with it.}
    - {name: secret, description: A Secret whose key token may read and write commit statuses.}
    - {name: api, default: "https://api.github.com", description: The address of GitHub's API.}
    - {name: image, description: "An image with sh, curl 7.76 or later, and jq."}
  steps:
    - name: post
      set:
        image: inputs.image
        env.TOKEN.valueFrom.secretKeyRef.name: inputs.secret
      with:
        API: inputs.api
        REPOSITORY: inputs.repository
        COMMIT: inputs.commit
        STATUS: "{'state': inputs.state, 'context': inputs.context, 'description': inputs.description}"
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
            commit=$(jq -rn 'env.COMMIT | @uri')
      effect: true
      run: |
        eval "$FUNCTIONS"
        api "statuses/$commit" --data-binary "@$REPRISE_INPUTS/STATUS"
      confirm: |
        eval "$FUNCTIONS"
        api "commits/$commit/statuses?per_page=100" # the newest come first
        jq -r '(env.STATUS | fromjson) as $wanted | map(select(.context == $wanted.context))[0]
          | if {state, context, description: (.description // "")} == $wanted then "yes" else "no" end' "$TMPDIR/answer"
