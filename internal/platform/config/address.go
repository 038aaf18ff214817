package config

import (
	"errors"
	"net"
	"net/netip"
	"net/url"
	"regexp"
	"strconv"
	"strings"
)

func parseWebURL(text string) (string, error) {
	u, err := parseURL(text)
	switch {
	case err != nil:
		return "", err
	case u.User != nil:
		return "", errors.New("take the user and password out of the URL; keys have their own settings")
	case strings.ContainsAny(text, "?#"):
		return "", errors.New("take out the ? or # and all that follows it")
	}
	return strings.TrimRight(text, "/"), nil
}

func parseURL(text string) (*url.URL, error) {
	u, err := url.Parse(text)
	if err != nil || strings.Contains(text, " ") || u.Hostname() == "" || (u.Scheme != "http" && u.Scheme != "https") {
		return nil, errors.New("write a URL that starts with http:// or https://, such as https://example.org")
	}
	_, err = parseText(text)
	return u, err
}

// APIVersionQuery starts the one query that LLM_BASE_URL may have, which Azure needs.
const APIVersionQuery = "?api-version="

var apiVersion = regexp.MustCompile(regexp.QuoteMeta(APIVersionQuery) + `[\w.-]+$`)

// parseModelURL also takes the full endpoint, which is what providers' examples show.
func parseModelURL(text string) (string, error) {
	query := apiVersion.FindString(text)
	base, err := parseWebURL(strings.TrimSuffix(text, query))
	return strings.TrimSuffix(base, "/chat/completions") + query, err
}

// parseWebhook keeps the path and the query as they are, since they hold the secret.
func parseWebhook(text string) (Secret, error) {
	_, err := parseURL(text)
	return Secret(text), err
}

// strayAt finds an @ where a query has a parameter's name.
var strayAt = regexp.MustCompile(`(^|&)[^=&]*@`)

func parseDatabaseURL(text string) (Secret, error) {
	if !strings.HasPrefix(text, "postgres://") && !strings.HasPrefix(text, "postgresql://") {
		return "", errors.New("write a URL such as postgres://user:password@host/cucina, or leave it unset for SQLite")
	}
	// A bare #, / or ? ends the host early, and the rest of the password would
	// be taken for something else.
	u, err := url.Parse(text)
	if err != nil || strings.Contains(text, "#") || strings.Contains(u.Path, "@") || strayAt.MatchString(u.RawQuery) {
		return "", errors.New("it is not a valid URL; in a password, write # as %23, / as %2F, ? as %3F, % as %25 and a space as %20")
	}
	return Secret(text), nil
}

// parseListenAddress returns "" for off. A port alone means loopback.
func parseListenAddress(text string) (string, error) {
	if on, err := parseSwitch(text); err == nil && !on {
		return "", nil
	}
	address := strings.TrimSuffix(strings.TrimPrefix(text, "http://"), "/")
	if !strings.Contains(address, ":") {
		address = "127.0.0.1:" + address
	}
	host, port, err := net.SplitHostPort(address)
	if _, badPort := strconv.ParseUint(port, 10, 16); err != nil || badPort != nil || strings.ContainsAny(host, " /@") {
		return "", errors.New("write a host and a port, such as 127.0.0.1:8790, or off")
	}
	return parseText(address)
}

// IsLoopback reports whether a host and port can be reached only from this machine.
func IsLoopback(address string) bool {
	host, _, _ := net.SplitHostPort(address)
	ip, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || (err == nil && ip.IsLoopback())
}
