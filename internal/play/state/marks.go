package state

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// Marks tell one match from another at the same address. No route names the match,
// and a server that was restarted may have the same recipes and turn ids, so they
// are things that the server keeps for as long as a match lasts. Any may be missing.
type Marks struct {
	Menu    string `json:"menu,omitempty"`     // a digest of the last menu that we saved
	Recipe  string `json:"recipe,omitempty"`   // a digest of the first recipe
	Entry   int    `json:"entry,omitempty"`    // the id of a settled market entry
	EntryAt int64  `json:"entry_at,omitempty"` // when it was posted, in Unix seconds
	// Balance is ours after the last finished turn. View.MatchMarks fills it in.
	Balance *int `json:"-"`
	// NeedProof is set for a checkpoint that does not say which game it is of.
	NeedProof bool `json:"-"`
}

// MatchMarks is the marks of the match on the board.
func (v View) MatchMarks() Marks {
	marks := v.Marks
	if v.LastSummary != nil {
		marks.Balance = &v.LastSummary.Balance
	}
	return marks
}

// AccountWasReset reports whether our account holds nothing but stipends, although the
// last balance was not so. Since that could be chance, the balance must also have
// fallen, or the menu be gone.
func (m Marks) AccountWasReset(me game.Restaurant) bool {
	if m.Balance == nil || me.Inventory.Units() > 0 || !onlyStipends(me.Balance) {
		return false
	}
	gained := me.Balance - *m.Balance
	return gained < 0 || gained%game.Stipend != 0 && len(me.Menu) == 0
}

// accountGoesOn reports whether our restaurant is as we left it.
func (m Marks) accountGoesOn(me game.Restaurant) bool {
	sameMoney := m.Balance != nil && !onlyStipends(*m.Balance) && (me.Balance-*m.Balance)%game.Stipend == 0 && me.Balance >= *m.Balance
	return sameMoney || m.Menu != "" && m.Menu == menuDigest(me.Menu)
}

func onlyStipends(balance int) bool {
	return balance >= game.OpeningBalance && (balance-game.OpeningBalance)%game.Stipend == 0
}

// Verdict says whether the server runs the match that we remember.
type Verdict int

// The verdicts.
const (
	NoEvidence Verdict = iota
	SameMatch
	OtherMatch
)

// CheckMatch compares the server, which shows our restaurant as me, with a match's
// marks. It takes the cheapest evidence first, and seldom needs another request.
func (r *Reader) CheckMatch(ctx context.Context, marks Marks, me game.Restaurant) (Verdict, error) {
	switch {
	case marks.AccountWasReset(me):
		return OtherMatch, nil
	case marks.accountGoesOn(me):
		return SameMatch, nil
	case marks.Entry != 0:
		entries, err := r.client.MarketEntriesExcept(ctx, func(e game.MarketEntry) bool { return e.ID != marks.Entry })
		if slices.ContainsFunc(entries, func(e game.MarketEntry) bool { return e.ID == marks.Entry && e.InsertedAt.Unix() == marks.EntryAt }) {
			return SameMatch, nil
		}
		return OtherMatch, err
	case marks.NeedProof, marks.Menu != "" && len(me.Menu) == 0 && me.Inventory.Units() == 0:
		return OtherMatch, nil
	case marks.Recipe != "":
		recipes, err := r.client.Recipes(ctx)
		if !slices.ContainsFunc(recipes, func(recipe game.Recipe) bool { return recipeDigest(recipe) == marks.Recipe }) {
			return OtherMatch, err
		}
	}
	return NoEvidence, nil
}

func menuDigest(menu game.Menu) string {
	if len(menu) == 0 {
		return ""
	}
	prices := map[string]int{} // which fmt prints in order
	for _, item := range menu {
		prices[item.Name] = item.Price
	}
	return digest(prices)
}

func recipeDigest(r game.Recipe) string { return digest(r.Name, r.Prestige, r.Ingredients.Names()) }

func digest(parts ...any) string {
	return fmt.Sprintf("%.8x", sha256.Sum256(fmt.Appendln(nil, parts...)))
}
