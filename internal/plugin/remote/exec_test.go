package remote

import (
	"fmt"
	"io"
	"net"
	"testing"

	"github.com/go-logr/logr/funcr"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/klog/v2"
)

func TestAClosedConnectionIsNotLoggedAndOtherErrorsAre(t *testing.T) {
	var lines []string
	logger := funcr.New(func(_, line string) { lines = append(lines, line) }, funcr.Options{})
	ctx := withoutClosedErrors(klog.NewContext(t.Context(), logger))
	runtime.HandleErrorWithContext(ctx, fmt.Errorf("next reader: %w", net.ErrClosed), "Waiting for server to close stdin failed")
	runtime.HandleErrorWithContext(ctx, io.ErrShortWrite, "Copying stdout failed")
	NewWithT(t).Expect(lines).To(ConsistOf(ContainSubstring("Copying stdout failed")))
}
