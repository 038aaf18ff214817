// Package access decides which HTTP requests reach the console. It keeps out
// other machines that lack the token, other sites that the operator's own browser
// has open, and changes by this machine's other users.
package access

import (
	"cmp"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/json"
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"github.com/brigata-di-cucina/cucina/internal/platform/config"
)

// The page runs only its own files, and cannot turn a string into markup or be
// framed by a site that would have Confirm clicked.
const contentSecurityPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

// Rules say who may use a listener.
type Rules struct {
	// Remote is set for a listener that other machines can reach. It answers to
	// any host name, and to nobody without the Token.
	Remote bool
	Token  config.Secret
	// WriteToken is what a request other than a read needs when there is no Token.
	WriteToken config.Secret
}

// TokenHeader carries the WriteToken from the page, where Authorization is the
// browser's own. A bearer token does as well.
const TokenHeader = "Cucina-Token"

// Protect refuses the requests that break the rules, and passes the rest to next.
func (rules Rules) Protect(next http.Handler) http.Handler {
	crossOrigin := http.NewCrossOriginProtection()
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", contentSecurityPolicy)
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("Cache-Control", "no-store")
		switch {
		case !rules.Remote && !isLoopbackHost(r.Host):
			// A site can point a name of its own at 127.0.0.1, but cannot hide that name.
			Refuse(w, http.StatusForbidden, "this Host is refused: use localhost or a loopback address")
		case !sameOrigin(r) || crossOrigin.Check(r) != nil:
			Refuse(w, http.StatusForbidden, "requests from other sites are refused")
		case (rules.Remote || rules.Token != "") && !matches(authorization(r), rules.Token):
			header.Set("WWW-Authenticate", `Basic realm="cucina: any user name, and HTTP_TOKEN as the password"`)
			Refuse(w, http.StatusUnauthorized, "send HTTP_TOKEN as a bearer token, or as the password with any user name")
		case rules.Token == "" && r.Method != http.MethodGet && r.Method != http.MethodHead &&
			!matches(cmp.Or(r.Header.Get(TokenHeader), authorization(r)), rules.WriteToken):
			header.Set("WWW-Authenticate", `Bearer realm="cucina"`)
			Refuse(w, http.StatusUnauthorized, "a change needs the daemon's secret: open the link that `cucina status` prints, "+
				"or run the command as the daemon's user with its settings; a script sends the file http-token in DATA_DIR as a bearer token")
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// Refuse answers with an error, in the form that every route uses.
func Refuse(w http.ResponseWriter, status int, reason string) {
	WriteJSON(w, status, map[string]string{"error": reason})
}

// WriteJSON answers with a value.
func WriteJSON(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // the client may have gone
}

func isLoopbackHost(hostPort string) bool {
	host := (&url.URL{Host: hostPort}).Hostname()
	address, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && address.IsLoopback()
}

// sameOrigin ignores the scheme, since a proxy may have added TLS.
func sameOrigin(r *http.Request) bool {
	origin := r.Header.Get("Origin")
	parsed, err := url.Parse(origin)
	return origin == "" || err == nil && strings.EqualFold(parsed.Host, r.Host)
}

// authorization returns the request's bearer token, or else its password.
func authorization(r *http.Request) string {
	if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return token
	}
	_, password, _ := r.BasicAuth()
	return password
}

func matches(given string, token config.Secret) bool {
	// Hashing first keeps the token's length from showing in the time taken.
	have, want := sha256.Sum256([]byte(given)), sha256.Sum256([]byte(token.Reveal()))
	return given != "" && subtle.ConstantTimeCompare(have[:], want[:]) == 1
}
