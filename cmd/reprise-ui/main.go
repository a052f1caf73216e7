// Command reprise-ui serves the web page to a team. It has no credentials: it acts with each viewer's own token.
package main

import (
	"context"
	"flag"
	"log"
	"net"
	"os"
	"os/signal"
	"syscall"

	"github.com/go-logr/logr"
	"k8s.io/client-go/rest"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/reprise-dev/reprise/internal/plugin/ui"
)

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	config := rest.Config{Host: "https://" + net.JoinHostPort(os.Getenv("KUBERNETES_SERVICE_HOST"), os.Getenv("KUBERNETES_SERVICE_PORT"))}
	flag.StringVar(&config.CAFile, "certificate-authority", "", "The file with the certificate that has signed the API server's.")
	address := flag.String("bind-address", ":8080", "The address that the page is served on, without TLS.")
	namespace := flag.String("default-namespace", "default", "The namespace that a viewer is offered first.")
	flag.Parse()
	ctrllog.SetLogger(logr.Discard())

	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, syscall.SIGINT)
	defer stop()
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", *address)
	if err != nil {
		return err
	}
	log.Print("Serving the page on ", listener.Addr())
	return ui.ServeTeam(ctx, listener, &config, *namespace)
}
