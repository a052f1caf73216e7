// Command serve runs a gitserver on port 8080, for the folder $ROOT and the token $TOKEN. With the arguments
// notify URL SECRET it is a post-receive hook that sends webhooks.
package main

import (
	"log"
	"net/http"
	"os"

	"github.com/reprise-dev/reprise/test/gitserver"
)

func main() {
	if len(os.Args) == 4 && os.Args[1] == "notify" {
		if err := gitserver.Notify(os.Stdin, os.Stdout, os.Args[2], os.Args[3]); err != nil {
			log.Fatal(err)
		}
		return
	}
	mux := http.NewServeMux()
	mux.Handle("/", gitserver.Handler(os.Getenv("ROOT"), os.Getenv("TOKEN")))
	gitserver.HandleStatuses(mux, os.Getenv("TOKEN"))
	log.Fatal(http.ListenAndServe(":8080", mux))
}
