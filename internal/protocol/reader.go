package protocol

// People read a run's logs and files through an aggregated API. The API server authenticates,
// authorizes and audits each request, and then passes it on to the gateway.
const (
	// ReaderGroup and ReaderVersion name that API.
	ReaderGroup   = "gateway.reprise.dev"
	ReaderVersion = "v1alpha1"
	// ReaderRoot is the path under which it is served.
	ReaderRoot = "/apis/" + ReaderGroup + "/" + ReaderVersion
	// ReaderSubresource is what RBAC rules name, as in runlogs/proxy. The API server cuts off
	// requests to most other subresources after a minute, which a large file can need.
	ReaderSubresource = "proxy"
)

// Resource is a part of a run's stored data that RBAC can grant on its own. Its objects are named
// after the runs.
type Resource string

const (
	// RunLogs holds logs, spilled commits, and the outputs that hold no Secret's value.
	RunLogs Resource = "runlogs"
	// RunFiles holds all that a run has stored.
	RunFiles Resource = "runfiles"
	// Caches holds the entries of a namespace's caches and memoized results. Its one object is CacheIndex.
	Caches Resource = "caches"
	// Stores tells what runs hold in the store. Its one object is StoreName.
	Stores Resource = "stores"
)

const (
	inNamespace = ReaderRoot + "/namespaces/{namespace}/"
	ofJournal   = "/{run}/" + ReaderSubresource + "/{journal}/"
	logsPath    = inNamespace + string(RunLogs) + ofJournal
	filesPath   = inNamespace + string(RunFiles) + ofJournal
)

// Routes for those who read a run, as net/http patterns. 410 means that the run has no such journal.
const (
	// RouteReadLog returns what has been streamed of an attempt's log, from the query parameter
	// offset on. That is nothing once the whole log is journalled.
	RouteReadLog = "GET " + logsPath + "attempts/{attempt}"
	// RouteReadListed is RouteGetBlob for a blob that a checkpoint lists as its spilled commit, as a
	// log, or as an output that holds no Secret's value. It answers 403 for any other.
	RouteReadListed = "GET " + logsPath + "checkpoints/{sequence}/{digest}"
	// RouteReadSizes returns a JSON object with the length of each blob, by digest.
	RouteReadSizes = "GET " + logsPath + "sizes"
	// RouteReadBlob is RouteGetBlob for any blob.
	RouteReadBlob = "GET " + filesPath + "blobs/{digest}"
	// RouteUpload is RoutePutBlob for the files of an import.
	RouteUpload = "PUT " + filesPath + "blobs/{digest}"
)

// CacheIndex is the name of the one object of Caches.
const CacheIndex = "entries"

// Routes for the entries of a namespace.
const (
	entriesPath = inNamespace + string(Caches) + "/" + CacheIndex + "/" + ReaderSubresource + "/"
	// RouteListEntries returns a cache.Listing.
	RouteListEntries = "GET " + entriesPath + "all"
	// RouteRemoveEntry removes the entry with an id, if it exists.
	RouteRemoveEntry = "DELETE " + entriesPath + "{digest}"
)

// StoreName is the name of the one object of Stores.
const StoreName = "default"

// Routes that return a list of NamespaceUsage. Only a ClusterRoleBinding grants the one for all namespaces.
const (
	usagePath      = string(Stores) + "/" + StoreName + "/" + ReaderSubresource + "/usage"
	RouteReadUsage = "GET " + inNamespace + usagePath
	RouteAllUsage  = "GET " + ReaderRoot + "/" + usagePath
)

const (
	// AnswerHeader is set on every answer to a reader, which tells it from one of the API server's own.
	AnswerHeader = "Reprise-Answer"
	// ServiceName is the name that an install gives the gateway's Service.
	ServiceName = "reprise-gateway"
)
