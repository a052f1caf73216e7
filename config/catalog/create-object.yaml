apiVersion: reprise.dev/v1alpha1
kind: RunTemplate
metadata:
  name: create-object
spec:
  description: Creates a Kubernetes object, and waits until it is in some state.
  parameters:
    - {name: manifest, type: json, description: "One object, or its YAML as text. It may have a generateName."}
    - {name: until, description: "What to wait for, as kubectl wait --for takes it, such as condition=Complete."}
    - {name: serviceAccount, description: "An account that may create, get, list and watch such objects."}
    - {name: timeout, default: 10m, description: How long to wait before the step fails. A resume waits again.}
    - {name: image, default: "docker.io/alpine/kubectl:1.34.1", description: An image with sh and kubectl.}
  set:
    defaults.image: inputs.image
    defaults.pod.serviceAccountName: inputs.serviceAccount
  steps:
    - name: create
      with: {MANIFEST: inputs.manifest}
      env:
        - name: FUNCTIONS # what run and confirm share
          value: |
            # By this label confirm finds the object, and tells it from another with the same name.
            label=reprise.dev/effect=$(printf %s "$REPRISE_IDEMPOTENCY_KEY" | sha256sum | cut -c-32)
            labelled() { kubectl label --local --overwrite --filename "$REPRISE_INPUTS/MANIFEST" "$label" --output "$1"; }
            namespace=$(labelled 'jsonpath={.metadata.namespace}')
            printf %s "$namespace" > "$REPRISE_OUTPUTS/namespace"
      effect: true
      run: |
        eval "$FUNCTIONS"
        labelled json | kubectl create --filename - --output name > "$REPRISE_OUTPUTS/name"
      confirm: |
        eval "$FUNCTIONS"
        # batch/v1/Job becomes Job.v1.batch, and v1/Pod becomes Pod.v1.
        kind=$(labelled 'jsonpath={.apiVersion}/{.kind}' | awk -F/ '{ print $NF "." $(NF - 1) "." (NF > 2 ? $1 : "") }')
        found=$(kubectl get --namespace="$namespace" --selector "$label" --sort-by .metadata.creationTimestamp --output name -- "$kind")
        echo "$found" | tail -n 1 > "$REPRISE_OUTPUTS/name"
        if [ -n "$found" ]; then echo yes; else echo no; fi
      outputs: [{name: name}, {name: namespace}]
    - name: await
      with: {NAME: steps.create.outputs.name, NAMESPACE: steps.create.outputs.namespace, UNTIL: inputs.until, TIMEOUT: inputs.timeout}
      run: |
        kubectl wait --namespace="$NAMESPACE" --for="$UNTIL" --timeout="$TIMEOUT" -- "$NAME"
        kubectl get --namespace="$NAMESPACE" --output json -- "$NAME" > "$REPRISE_OUTPUTS/object"
      outputs: [{name: object, type: json}]
  outputs:
    - {name: object, value: steps.await.outputs.object}
