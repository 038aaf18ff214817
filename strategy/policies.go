package strategy

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// policies is every way of playing. To add one, write its fit function and list it here.
var policies = map[string]func(Snapshot) Policy{
	"adaptive": fitAdaptive,
	"classic":  fitClassic,
}

// Names lists the policies, sorted.
func Names() []string { return slices.Sorted(maps.Keys(policies)) }

// Fit prepares the named policy for the turn that s describes.
func Fit(name string, s Snapshot) (Policy, error) {
	fit, ok := policies[name]
	if !ok {
		return nil, fmt.Errorf("unknown strategy %q: choose one of %s", name, strings.Join(Names(), ", "))
	}
	if s.Catalogue == nil {
		return nil, errors.New("cannot plan before the recipes are known")
	}
	s.History = last(s.History, Window)
	return fit(s), nil
}

// budget is the most that this turn's auction may take.
func (s Snapshot) budget() int {
	if s.Balance <= 0 || !(s.MaxAuctionShare > 0) {
		return 0
	}
	return int(float64(s.Balance) * min(s.MaxAuctionShare, 1))
}

func last[T any](items []T, n int) []T { return items[max(0, len(items)-n):] }

func first[T any](items []T, n int) []T { return items[:min(len(items), n)] }
