package protocol

// NamespaceUsage is what a namespace holds in the store.
type NamespaceUsage struct {
	Namespace string `json:"namespace"`
	// Bytes is what its runs hold, and Limit the most that they may.
	Bytes int64 `json:"bytes"`
	Limit int64 `json:"limit"`
	// CacheBytes is what its caches and memoized results hold, which have a limit of their own.
	CacheBytes int64 `json:"cacheBytes"`
	// Runs holds the largest first, and includes deleted runs whose files are still kept.
	Runs []RunUsage `json:"runs"`
}

// RunUsage is what a run holds in the store.
type RunUsage struct {
	Name  string `json:"name"`
	Bytes int64  `json:"bytes"`
}
