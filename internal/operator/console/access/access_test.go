package access_test

import (
	"encoding/base64"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/brigata-di-cucina/cucina/internal/operator/console/access"
)

func TestWhoIsLetIn(t *testing.T) {
	t.Parallel()
	var (
		local  = access.Rules{WriteToken: "m4de"}
		locked = access.Rules{Token: "s3cret"}
		remote = access.Rules{Remote: true, Token: "s3cret"}
		basic  = "Authorization: Basic " + base64.StdEncoding.EncodeToString([]byte("anyone:s3cret"))
	)
	for _, c := range []struct {
		rules        access.Rules
		method, host string
		headers      []string
		want         int
	}{
		{local, "GET", "127.0.0.1:8790", nil, 200},
		{local, "GET", "LOCALHOST:9000", nil, 200}, // through an SSH tunnel
		{local, "GET", "[::1]:8790", nil, 200},
		{local, "GET", "rival.example:8790", nil, 403},
		{local, "GET", "127.0.0.1.rival.example", nil, 403},
		{local, "GET", "localhost.rival.example", nil, 403},
		{local, "GET", "", nil, 403},

		{local, "POST", "localhost:8790", []string{"Origin: http://localhost:8790", "Sec-Fetch-Site: same-origin", "Cucina-Token: m4de"}, 200},
		{local, "POST", "localhost:8790", []string{"Authorization: Bearer m4de"}, 200},
		{local, "POST", "localhost:8790", nil, 401},
		{local, "DELETE", "localhost:8790", []string{"Cucina-Token: m4d"}, 401},
		{access.Rules{}, "POST", "localhost:8790", []string{"Cucina-Token: "}, 401},
		{local, "GET", "localhost:8790", []string{"Origin: https://rival.example"}, 403},
		{local, "POST", "localhost:8790", []string{"Origin: http://localhost:3000"}, 403},
		{local, "POST", "localhost:8790", []string{"Origin: null"}, 403},
		{local, "POST", "localhost:8790", []string{"Sec-Fetch-Site: cross-site"}, 403},
		{local, "GET", "localhost:8790", []string{"Sec-Fetch-Site: cross-site"}, 200}, // a link to the dashboard

		{locked, "GET", "localhost", nil, 401},
		{remote, "GET", "kitchen.example", nil, 401},
		{remote, "GET", "localhost", nil, 401},
		{remote, "GET", "kitchen.example", []string{"Authorization: Bearer s3cre"}, 401},
		{remote, "GET", "kitchen.example", []string{"Authorization: bearer s3cret"}, 200},
		{remote, "POST", "kitchen.example", []string{basic, "Origin: https://kitchen.example"}, 200},
		{remote, "POST", "kitchen.example", []string{basic, "Origin: https://rival.example"}, 403},
		{access.Rules{Remote: true}, "GET", "kitchen.example", []string{"Authorization: Bearer "}, 401},
	} {
		request, response := httptest.NewRequest(c.method, "/", nil), httptest.NewRecorder()
		request.Host = c.host
		for _, header := range c.headers {
			name, value, _ := strings.Cut(header, ": ")
			request.Header.Set(name, value)
		}
		reached := false
		c.rules.Protect(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { reached = true })).ServeHTTP(response, request)

		if response.Code != c.want || reached != (c.want == http.StatusOK) {
			t.Errorf("%+v: answered %d, and reached the console: %v", c, response.Code, reached)
		}
		if policy := response.Header().Get("Content-Security-Policy"); !strings.Contains(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") {
			t.Errorf("%+v: the policy is %q", c, policy)
		}
	}
}
