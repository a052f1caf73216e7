package gateway

import (
	"encoding/json"
	"net/http"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/reprise-dev/reprise/internal/protocol"
)

// discovery holds the documents that the API server asks every aggregated API for, by their routes.
// Nothing can be listed or deleted, so garbage collection, backups and GitOps tools pass the API over.
var discovery = map[string]any{
	"GET " + protocol.ReaderRoot: metav1.APIResourceList{
		TypeMeta:     metav1.TypeMeta{APIVersion: "v1", Kind: "APIResourceList"},
		GroupVersion: protocol.ReaderGroup + "/" + protocol.ReaderVersion,
		APIResources: slices.Concat(
			describe(protocol.RunLogs, "RunLog", "get"), describe(protocol.RunFiles, "RunFile", "get", "update"), describe(protocol.Caches, "Cache", "get", "delete"),
			describe(protocol.Stores, "Store", "get"),
		),
	},
	// The API has no schemas. Without these documents the API server would keep logging errors.
	"GET /openapi/v2": json.RawMessage(`{"swagger": "2.0", "info": {"title": "Reprise", "version": "` + protocol.ReaderVersion + `"}, "paths": {}}`),
	"GET /openapi/v3": json.RawMessage(`{"paths": {}}`),
}

// describe lists a resource, so that kubectl auth can-i and create role know it, and its subresource.
func describe(resource protocol.Resource, kind string, verbs ...string) []metav1.APIResource {
	return []metav1.APIResource{
		{Name: string(resource), Kind: kind, Namespaced: true, Verbs: []string{}},
		{Name: string(resource) + "/" + protocol.ReaderSubresource, Kind: kind, Namespaced: true, Verbs: verbs},
	}
}

func serveJSON(w http.ResponseWriter, document any) error {
	w.Header().Set("Content-Type", "application/json")
	return json.NewEncoder(w).Encode(document)
}
