// Package gitaccess lets the git program reach a run's repository. Git is configured through its
// environment to call back into the runner's program, which reads the mounted Secret at that
// moment, so no credential is ever copied to a file, a variable or a command line.
package gitaccess

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/reprise-dev/reprise/internal/protocol"
)

// Variable is the environment variable that holds an Access as JSON.
const Variable = "REPRISE_GIT"

// The subcommands of `reprise git` that git itself calls.
const (
	CommandCredential = "credential"
	CommandSSH        = "ssh"
)

// The keys of the Secret that hold credentials. Of two for one purpose the first counts.
var (
	passwordKeys = []string{"token", "password"}
	identityKeys = []string{"ssh-privatekey", "identity"}
)

// Access is a repository and the way to it.
type Access struct {
	protocol.Git
	// Secret is the folder with the credentials, if the pod has any.
	Secret string `json:"secret,omitempty"`
}

// SecretFiles returns the files to mask in a Secret's folder, if there is one. The username is
// not among them: it is often part of a branch's name.
func SecretFiles(folder string) []string {
	if folder == "" {
		return nil
	}
	var files []string
	for _, key := range slices.Concat(passwordKeys, identityKeys) {
		files = append(files, filepath.Join(folder, key))
	}
	return files
}

// Inherited returns the Access that the runner gave this process.
func Inherited() (Access, error) {
	var a Access
	text := os.Getenv(Variable)
	if text == "" {
		return a, fmt.Errorf("this command works only inside a run that has spec.git: %s is not set", Variable)
	}
	if err := json.Unmarshal([]byte(text), &a); err != nil {
		return a, fmt.Errorf("reading %s: %w", Variable, err)
	}
	return a, nil
}

// Protocols returns the transports that the repository and its submodules may use, as
// GIT_ALLOW_PROTOCOL lists them, or says why the URL is not acceptable.
func (a Access) Protocols() (string, error) {
	const network = "https:http:ssh:git"
	server, err := endpointOf(a.URL)
	if server == local {
		return network + ":file", nil
	}
	return network, err
}

// Export adds to a step's variables. The runner's own program is at the path self.
func (a Access) Export(variables map[string]string, self, workspace string) {
	encoded, _ := json.Marshal(a) // strings and numbers cannot fail
	variables[Variable] = string(encoded)
	Configure(variables, Setting{"safe.directory", workspace}, Setting{"safe.directory", workspace + "/*"})

	server, err := endpointOf(a.URL)
	if err != nil || a.Secret == "" {
		return
	}
	callback := "'" + strings.ReplaceAll(self, "'", `'\''`) + "' git "
	switch server.scheme {
	case "ssh":
		Configure(variables, Setting{"core.sshCommand", callback + CommandSSH}, Setting{"ssh.variant", "ssh"})
	case "http", "https":
		scope := server.scheme + "://" + server.address()
		helper := "credential." + scope + ".helper"
		// The empty value drops other helpers, which git would offer the token to store.
		Configure(variables, Setting{helper, ""}, Setting{helper, "!" + callback + CommandCredential})
		authority := filepath.Join(a.Secret, "ca.crt")
		if _, err := os.Stat(authority); err == nil {
			Configure(variables, Setting{"http." + scope + ".sslCAInfo", authority})
		}
	}
}

// Setting is one entry of git's configuration.
type Setting struct{ Key, Value string }

// Configure adds settings after those that variables already give to git.
func Configure(variables map[string]string, settings ...Setting) {
	count, _ := strconv.ParseUint(variables["GIT_CONFIG_COUNT"], 10, 31) // git would refuse anything else
	for _, setting := range settings {
		variables[fmt.Sprint("GIT_CONFIG_KEY_", count)] = setting.Key
		variables[fmt.Sprint("GIT_CONFIG_VALUE_", count)] = setting.Value
		count++
	}
	variables["GIT_CONFIG_COUNT"] = strconv.FormatUint(count, 10)
}

// isFor reports whether the credentials are meant for a server.
func (a Access) isFor(server endpoint) bool {
	own, err := endpointOf(a.URL)
	return err == nil && a.Secret != "" && own == server
}

// read returns the first of the Secret's keys that has a value, without the space around it.
func (a Access) read(keys ...string) (string, error) {
	for _, key := range keys {
		data, err := os.ReadFile(filepath.Join(a.Secret, key))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return "", fmt.Errorf("the git Secret cannot be read: %w", err)
		}
		if value := strings.TrimSpace(string(data)); value != "" {
			return value, nil
		}
	}
	return "", nil
}
