{{- /* The annotations that keep an object when its release is removed. Each tool reads only its own. */}}
{{- define "reprise.keep" -}}
helm.sh/resource-policy: keep
argocd.argoproj.io/sync-options: Prune=false,Delete=false
kustomize.toolkit.fluxcd.io/prune: disabled
{{- end }}
