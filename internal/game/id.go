package game

import (
	"cmp"
	"fmt"
	"net"
	"net/url"
	"strings"
)

// ID names a game, which is a server's address and our team on it, such as
// "example.org:8080#7". It holds no secret. It is stored, so its form must not change.
type ID string

// NewID gives the same ID for every spelling of one address.
func NewID(address string, team int) ID { return ID(fmt.Sprintf("%s#%d", Site(address), team)) }

// Site is the host, port and path of a web address, without what does not change
// the server that it names: the scheme, its default port, the case of the host,
// the name used for loopback, and a trailing slash.
func Site(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	host := strings.TrimSuffix(strings.ToLower(u.Hostname()), ".")
	if host == "localhost" {
		host = "127.0.0.1"
	}
	defaultPort := map[string]string{"http": "80", "https": "443"}[u.Scheme]
	if port := cmp.Or(u.Port(), defaultPort); port != defaultPort {
		host = net.JoinHostPort(host, port)
	}
	return host + strings.TrimRight(u.Path, "/")
}
