apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: reprise-system
labels:
  - pairs:
      app.kubernetes.io/name: reprise
resources:
  - namespace.yaml
  - ../crd
  - ../rbac
  - ../manager
