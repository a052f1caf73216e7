# Tests one commit with each combination of a shell and a locale. The repository needs a script test.sh.
#
#   kubectl create secret generic forge --from-literal=token=YOUR-TOKEN
#   kubectl apply -f matrix-ci.yaml
#   kubectl reprise run --template matrix-ci --input repository=https://git.example/app --input revision=refs/pull/7/head
apiVersion: reprise.dev/v1alpha1
kind: RunTemplate
metadata:
  name: matrix-ci
spec:
  description: Tests one commit with each combination of a shell and a locale.
  parameters:
    - {name: repository, description: The URL to clone.}
    - {name: revision, default: main, description: A commit or a ref.}
  git:
    secretRef: {name: forge}
  set:
    git.url: inputs.repository
    git.revision: inputs.revision
  steps:
    - name: test
      forEach:
        matrix:
          shell: [sh, bash]
          locale: [C, C.UTF-8]
          exclude: [{shell: sh, locale: C.UTF-8}]
      set:
        image: "{'sh': 'busybox:1.35', 'bash': 'bash:5.3'}[item.shell]"
        command: "[item.shell, 'test.sh']"
      with: {LC_ALL: item.locale}
  outputs:
    - {name: commit, value: git.commit}
