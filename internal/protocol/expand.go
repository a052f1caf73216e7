package protocol

import "regexp"

var reference = regexp.MustCompile(`\$\$|\$\([^)]*\)`)

// Expand turns $$ into $ and $(NAME) into its value, as Kubernetes does. An unknown name stays as it is.
func Expand(text string, variables map[string]string) string {
	return reference.ReplaceAllStringFunc(text, func(match string) string {
		if match == "$$" {
			return "$"
		}
		if value, ok := variables[match[2:len(match)-1]]; ok {
			return value
		}
		return match
	})
}

// References returns the names that Expand would look up.
func References(text string) (names []string) {
	for _, match := range reference.FindAllString(text, -1) {
		if match != "$$" {
			names = append(names, match[2:len(match)-1])
		}
	}
	return names
}
