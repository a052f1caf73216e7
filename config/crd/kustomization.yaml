apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - bases/reprise.dev_clusterruntemplates.yaml
  - bases/reprise.dev_runcheckpoints.yaml
  - bases/reprise.dev_runlocktables.yaml
  - bases/reprise.dev_runnerpools.yaml
  - bases/reprise.dev_runtemplates.yaml
  - bases/reprise.dev_runtriggers.yaml
  - bases/reprise.dev_workflowruns.yaml
# Deleting a CRD would delete every run.
commonAnnotations:
  argocd.argoproj.io/sync-options: Prune=false,Delete=false
  kustomize.toolkit.fluxcd.io/prune: disabled
