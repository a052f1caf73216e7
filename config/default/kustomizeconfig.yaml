# Makes `images`, in any overlay, change RUNNER_IMAGE along with the manager's image.
images:
  - kind: Deployment
    path: spec/template/spec/containers/env/value
