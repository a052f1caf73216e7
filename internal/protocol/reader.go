package protocol

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
)

// Routes for those who read a run, as net/http patterns. They come through the API server's proxy,
// which says nothing of who they are, so every request carries a Proof in ProofHeader.
//
// 403 means that the proof is wrong or that the run has no checkpoints; a reader cannot tell which.
const (
	// RouteReadBlob is RouteGetBlob for a reader.
	RouteReadBlob = "GET /v1/runs/{namespace}/{run}/blobs/{digest}"
	// RouteReadSizes returns a JSON object with the length of each blob, by digest.
	RouteReadSizes = "GET /v1/runs/{namespace}/{run}/blobs"
	// RouteUpload is RoutePutBlob for the files of an import. It needs a token in UploadHeader as well.
	RouteUpload = "PUT /v1/runs/{namespace}/{run}/blobs/{digest}"
	// RouteReadLog returns what has been streamed of an attempt's log, from the query parameter
	// offset on. That is nothing once the whole log is journalled.
	RouteReadLog = "GET /v1/runs/{namespace}/{run}/logs/{attempt}"
)

const (
	// ProofHeader carries a reader's Proof.
	ProofHeader = "Reprise-Proof"
	// UploadHeader carries a token whose digest stands in an annotation of the run, which shows
	// that its holder can change the run.
	UploadHeader = "Reprise-Upload"
	// AnswerHeader is set on every answer to a reader, which tells it from one of the API server's own.
	AnswerHeader = "Reprise-Answer"
	// ServiceName is the name that an install gives the gateway's Service.
	ServiceName = "reprise-gateway"
	// ServicePort is the name of its port.
	ServicePort = "https"
)

// Proof shows that the author of a request has read a run's first checkpoint, given the id of its
// journal and its digest. It gives neither away, and is good for one path only.
func Proof(journal, digest, path string) string {
	mac := hmac.New(sha256.New, []byte(journal+" "+digest))
	mac.Write([]byte(path))
	return hex.EncodeToString(mac.Sum(nil))
}
