//go:build e2e

package e2e

import (
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

const (
	// gitImage has busybox, this machine's git and the program gitserver. loadGitImage makes it.
	gitImage = "git:local"
	// forgeSecret names the Secret whose key token holds forgeToken.
	forgeSecret = "forge"
	forgeToken  = "the-token-of-the-forge"
)

func loadGitImage() {
	GinkgoHelper()
	loadImage(gitImage, `
		root=$(mktemp -d); trap 'rm -r "$root"' EXIT; chmod 755 "$root"
		install -D "$(command -v busybox)" "$root/bin/busybox"
		"$root/bin/busybox" --install "$root/bin"
		install -d -m 1777 "$root/tmp"
		CGO_ENABLED=0 go build -o "$root/bin/gitserver" ./test/gitserver/serve

		core=$(git --exec-path)
		tar -C / -c "${core#/}" usr/share/git-core/templates | tar -C "$root" -x
		install -D "$core/git" "$root/usr/bin/git"
		ldd "$core"/git{,-remote-http,-http-backend} | grep -o '/[^ ]* (' | tr -d ' (' | sort -u | xargs cp -L --parents -t "$root"
		hack/cluster image `+gitImage+` "$root"`)
}

// forge is a git server in the spec's namespace, with one repository.
type forge struct {
	// URL has the Service's address, because the cluster has no DNS.
	URL     string
	address string
}

const forgeManifests = `
apiVersion: v1
kind: Secret
metadata: {name: %[1]s}
stringData: {token: %[2]s}
---
apiVersion: v1
kind: Service
metadata: {name: forge}
spec: {selector: {app: forge}, ports: [{port: 8080}]}
---
apiVersion: v1
kind: Pod
metadata: {name: forge, labels: {app: forge}}
spec:
  terminationGracePeriodSeconds: 1
  containers:
  - name: git
    image: %[3]s
    command: [sh, -ec, "git init -q --bare -b main /srv/app.git; exec gitserver"]
    env: [{name: ROOT, value: /srv}, {name: TOKEN, value: %[2]s}]
    readinessProbe: {tcpSocket: {port: 8080}, periodSeconds: 1}
`

// startForge returns a server that answers, and whose branch main has one commit with the file README.
func startForge() *forge {
	GinkgoHelper()
	loadGitImage()
	space.Apply(fmt.Sprintf(forgeManifests, forgeSecret, forgeToken, gitImage))
	space.Sh("kubectl wait --for=condition=Ready pod/forge --timeout=2m")
	address := space.Sh("kubectl get service forge -o jsonpath='{.spec.clusterIP}:{.spec.ports[0].port}'")
	f := &forge{URL: "http://" + address + "/app.git", address: address}
	f.Sh("echo first > README; git add README; git commit -qm first; git push -q origin HEAD:main")
	Eventually(f.dial).Should(Succeed())
	return f
}

// Sh runs a script in somebody else's fresh clone, and returns its output without the space around
// it. It works while the server is unreachable too.
func (f *forge) Sh(script string) string {
	GinkgoHelper()
	const clone = `cd "$(mktemp -d)"; git clone -q /srv/app.git . 2>/dev/null; git config user.name Outsider; git config user.email outsider@example.com`
	output, err := space.Try(`command kubectl -n `+space.Namespace+` exec forge -- sh -ec "$(cat)"`, clone+"\n"+script)
	Expect(err).NotTo(HaveOccurred(), "%s\n%s", script, output)
	return strings.TrimSpace(output)
}

// Head returns the commit of a branch, or "" if there is no such branch.
func (f *forge) Head(branch string) string {
	GinkgoHelper()
	return f.Sh("git rev-parse -q --verify origin/" + branch + " || :")
}

// Disconnect returns once the Service takes no connections.
func (f *forge) Disconnect() {
	GinkgoHelper()
	space.Sh("kubectl label pod forge app-")
	Eventually(f.dial).ShouldNot(Succeed())
}

// Reconnect returns once the Service takes connections again.
func (f *forge) Reconnect() {
	GinkgoHelper()
	space.Sh("kubectl label pod forge app=forge")
	Eventually(f.dial).Should(Succeed())
}

func (f *forge) dial() error {
	_, err := space.Try("hack/cluster exec socat -u /dev/null TCP:"+f.address+",connect-timeout=2", "")
	return err
}
