package config

import (
	"cmp"
	"maps"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
)

// standardName matches the variables that Go's HTTP client and OpenTelemetry
// read from the environment by themselves.
var standardName = regexp.MustCompile(`^((HTTPS?|NO)_PROXY|SSL_CERT_(FILE|DIR)|OTEL_\w+)$`)

// standardPath matches those of them that name a file or a folder.
var standardPath = regexp.MustCompile(`^SSL_CERT_|_CERTIFICATE$|_CLIENT_KEY$`)

// startingEnvironment is read before Export can add to it.
var startingEnvironment = os.Environ()

// standardVariables gives the environment's over the file's. Go takes a proxy
// in either letter case, and prefers the upper.
func standardVariables(file layer) map[string]Secret {
	found := map[string]Secret{}
	for name, line := range file {
		found[name] = Secret(line.text)
	}
	for _, variable := range slices.Backward(slices.Sorted(slices.Values(startingEnvironment))) { // the upper case last
		name, value, _ := strings.Cut(variable, "=")
		if strings.HasSuffix(name, "_proxy") {
			name = strings.ToUpper(name)
		}
		found[name] = cmp.Or(Secret(value), found[name])
	}
	maps.DeleteFunc(found, func(name string, value Secret) bool { return value == "" || !standardName.MatchString(name) })
	return found
}

// Export puts the env file's standard variables in the environment. Call it
// before the first request: the libraries read them only once.
func (s Settings) Export() {
	for name, value := range s.Standard {
		_ = os.Setenv(name, value.Reveal()) // it refuses only a NUL, which an env file cannot hold
	}
}

// shortestToken keeps a header such as "tenant=1" from masking every 1 in the log.
const shortestToken = 8

// standardSecrets finds a proxy's password, and the keys in a collector's headers.
func standardSecrets(name, value string) (secrets []string) {
	if !strings.HasSuffix(name, "_HEADERS") {
		if !strings.Contains(value, "://") {
			value = "http://" + value
		}
		return passwords(value)
	}
	for header := range strings.SplitSeq(value, ",") {
		if _, token, _ := strings.Cut(header, "="); len(token) >= shortestToken {
			unescaped, _ := url.PathUnescape(token)
			secrets = append(secrets, token, unescaped)
		}
	}
	return secrets
}
