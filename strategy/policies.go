package strategy

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
)

var (
	policiesMu sync.RWMutex
	policies   = map[string]func(Snapshot) Policy{
		"adaptive": fitAdaptive,
		"classic":  fitClassic,
	}
	policyName = regexp.MustCompile(`^[a-z][a-z0-9_-]*$`)

	errNoRecipes = errors.New("cannot plan before the recipes are known")
)

// Register adds a policy that STRATEGY and the tournament can name. Call it
// before cli.Main. It panics if the name is taken, or is not a lower-case word.
//
// A policy need only bid and list: if its forecasts are zero, the daemon uses
// those of adaptive.
func Register(name string, fit func(Snapshot) Policy) {
	policiesMu.Lock()
	defer policiesMu.Unlock()
	switch {
	case !policyName.MatchString(name):
		panic(fmt.Sprintf("strategy.Register: %q is not a name of lower-case letters, digits, - and _", name))
	case policies[name] != nil:
		panic(fmt.Sprintf("strategy.Register: there is a policy named %q already", name))
	case fit == nil:
		panic(fmt.Sprintf("strategy.Register: %q has no fit function", name))
	}
	policies[name] = fit
}

// Names lists the policies, sorted.
func Names() []string {
	policiesMu.RLock()
	defer policiesMu.RUnlock()
	return slices.Sorted(maps.Keys(policies))
}

// Fit prepares the named policy for the turn that s describes.
func Fit(name string, s Snapshot) (Policy, error) {
	policiesMu.RLock()
	fit, ok := policies[name]
	policiesMu.RUnlock()
	if !ok {
		return nil, fmt.Errorf("unknown strategy %q: choose one of %s", name, strings.Join(Names(), ", "))
	}
	if s.Catalogue == nil {
		return nil, errNoRecipes
	}
	s.History = Trim(s.History, s.Self)
	return fit(s), nil
}

func last[T any](items []T, n int) []T { return items[max(0, len(items)-n):] }

func first[T any](items []T, n int) []T { return items[:min(len(items), n)] }
