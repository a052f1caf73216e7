apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - store.yaml
  - service.yaml
  - deployment.yaml
configurations:
  - kustomizeconfig.yaml
