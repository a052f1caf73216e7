apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - bases/reprise.dev_runcheckpoints.yaml
  - bases/reprise.dev_workflowruns.yaml
