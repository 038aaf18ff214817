package config

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// urlPassword finds a password as it is written in a URL, still escaped.
var urlPassword = regexp.MustCompile(`^\w+://[^:/]*:([^/]*)@`)

// Redactor returns a replacer that turns these settings' keys and passwords
// into stars, for text that others wrote: errors, replies and prompts.
func (s Settings) Redactor() *strings.Replacer {
	var forms []string
	for _, secret := range s.Secrets() {
		if secret != "" {
			quoted := strconv.Quote(secret)
			forms = append(forms, secret, url.QueryEscape(secret), url.PathEscape(secret), quoted[1:len(quoted)-1])
		}
	}
	// The longest goes first, in case one secret begins with another.
	slices.SortFunc(forms, func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) })
	var pairs []string
	for _, form := range slices.Compact(forms) {
		pairs = append(pairs, form, Secret(form).String())
	}
	return strings.NewReplacer(pairs...)
}

// Secrets lists the keys and passwords in these settings. Those not set are empty.
func (s Settings) Secrets() []string {
	secrets := append(passwords(s.DatabaseURL.Reveal()), s.Game.APIKey.Reveal(), s.LLM.APIKey.Reveal(), s.HTTPToken.Reveal(), s.WriteToken.Reveal(), s.NotifyURL.Reveal())
	if hook, err := url.Parse(s.NotifyURL.Reveal()); err == nil && len(hook.RequestURI()) >= 2*shortestToken {
		secrets = append(secrets, hook.RequestURI()) // a webhook's path is its key
	}
	for name, value := range s.Standard {
		secrets = append(secrets, standardSecrets(name, value.Reveal())...)
	}
	return secrets
}

// holdsSecret passes over a secret so short that text could hold it by chance.
func (s Settings) holdsSecret(text string) bool {
	return slices.ContainsFunc(s.Secrets(), func(secret string) bool { return len(secret) >= shortestToken && strings.Contains(text, secret) })
}

func passwords(address string) []string {
	var found []string
	if match := urlPassword.FindStringSubmatch(address); match != nil {
		found = append(found, match[1])
	}
	if u, err := url.Parse(address); err == nil {
		password, _ := u.User.Password()
		found = append(found, password, u.Query().Get("password"), u.Query().Get("sslpassword"))
	}
	return found
}
