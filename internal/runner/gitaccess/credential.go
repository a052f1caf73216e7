package gitaccess

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"
)

// tokenUser is the name that goes with a token if neither the Secret nor the URL has one.
const tokenUser = "x-access-token"

// Credential answers the question that git puts to a credential helper. It gives no credentials for another server.
func (a Access) Credential(question io.Reader, answer io.Writer) error {
	asked := map[string]string{}
	for lines := bufio.NewScanner(question); lines.Scan() && lines.Text() != ""; {
		key, value, _ := strings.Cut(lines.Text(), "=")
		asked[key] = value
	}
	if server, _ := endpointOf(asked["protocol"] + "://" + asked["host"]); !a.isFor(server) {
		return nil
	}
	username, usernameErr := a.read("username")
	password, passwordErr := a.read(passwordKeys...)
	switch err := cmp.Or(usernameErr, passwordErr); {
	case err != nil:
		return err
	case password == "":
		return errors.New("the server asks for credentials, and the git Secret has neither the key token nor password")
	case strings.ContainsAny(username+password, "\r\n\x00"):
		return errors.New("the username, token and password in the git Secret must be one line each")
	}
	_, err := fmt.Fprintf(answer, "username=%s\npassword=%s\n", cmp.Or(username, asked["username"], tokenUser), password)
	return err
}
