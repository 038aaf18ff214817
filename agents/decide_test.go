package agents_test

import (
	"strings"
	"testing"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/operator/report"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/store"
	"github.com/brigata-di-cucina/cucina/internal/testkit/rig"
)

func TestExplainShowsBothMenusWhenTheModelDecides(t *testing.T) {
	t.Parallel()
	sc := scenario{
		agent: game.Chef, settings: func(s *config.Settings) { s.ChefDecides = true },
		script: calling(game.ToolSaveMenu, `{"items":[{"name":"Crostata Lunare","price":777}]}`),
	}
	s, c := sc.prepare(t)
	c.Model, c.Database = sc.scriptedModel(), true
	rig.Simulate(t, c, func(t *testing.T, r *rig.Rig) {
		s.Rig, s.t = r, t
		r.Play()
		query := s.database().Query(store.Match{ID: r.Board.Moment().Match, TeamID: rig.Team.ID})
		explanation, err := report.Explain(t.Context(), query, 1)
		text := strings.Join(strings.Fields(explanation.FullText()), " ")
		if err != nil || !strings.Contains(text, "dishes 6 1 Crostata Lunare 450 777 ") {
			t.Errorf("%v\n%s", err, explanation.FullText())
		}
	})
}
