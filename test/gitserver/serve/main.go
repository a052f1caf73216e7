// Command serve runs a gitserver on port 8080, for the folder $ROOT and the token $TOKEN.
package main

import (
	"log"
	"net/http"
	"os"

	"github.com/reprise-dev/reprise/test/gitserver"
)

func main() {
	log.Fatal(http.ListenAndServe(":8080", gitserver.Handler(os.Getenv("ROOT"), os.Getenv("TOKEN"))))
}
