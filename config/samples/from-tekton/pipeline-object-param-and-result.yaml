# An object as an input and as a result, whose fields become a command's arguments.
apiVersion: reprise.dev/v1alpha1
kind: WorkflowRun
metadata: {name: pipeline-object-param-and-result}
spec:
  inputs:
    repository: {url: example.com, commit: sha123}
  defaults: {image: "busybox:1.35"}
  steps:
    - name: describe
      with: {SOURCE: "{'location': inputs.repository.url, 'revision': inputs.repository.commit}"}
      run: cp "$REPRISE_INPUTS/SOURCE" "$REPRISE_OUTPUTS/source"
      outputs: [{name: source, type: json}]
    - name: show
      command: [echo]
      set: {args: "[steps.describe.outputs.source.location, steps.describe.outputs.source.revision]"}
