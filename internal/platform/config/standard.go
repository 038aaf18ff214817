package config

import (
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
	var found map[string]Secret
	add := func(name, value string) {
		if value != "" && standardName.MatchString(name) {
			if found == nil {
				found = map[string]Secret{}
			}
			found[name] = Secret(value)
		}
	}
	for name, line := range file {
		add(name, line.text)
	}
	for _, variable := range startingEnvironment {
		name, value, _ := strings.Cut(variable, "=")
		if upper := strings.ToUpper(name); name == upper {
			add(name, value)
		} else if strings.HasSuffix(name, "_proxy") {
			add(upper, value)
		}
	}
	return found
}

func standardChanges(before, after map[string]Secret) (changes []Change) {
	either := map[string]Secret{}
	maps.Copy(either, before)
	maps.Copy(either, after)
	for _, name := range slices.Sorted(maps.Keys(either)) {
		if before[name] != after[name] {
			changes = append(changes, Change{name, before[name].String(), after[name].String()})
		}
	}
	return changes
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
