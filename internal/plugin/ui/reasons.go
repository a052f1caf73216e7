package ui

import (
	"fmt"
	"net/http"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/expr"
)

// serveReasons serves what the page needs from the table of reasons, as a JavaScript module.
func serveReasons(w http.ResponseWriter, _ *http.Request) {
	// The page shows these in the colour of waiting, and all others in that of trouble.
	blameless := v1alpha1.Reasons(func(info v1alpha1.ReasonInfo) bool {
		return info.ByDesign || info.Counts == v1alpha1.CountsAsInterruption
	})
	w.Header().Set("Content-Type", "text/javascript; charset=utf-8")
	fmt.Fprintf(w, "export const blamelessReasons = %s;\n", expr.Encode(blameless))
}
