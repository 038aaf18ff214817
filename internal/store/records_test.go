package store_test

import (
	"testing"

	"github.com/brigata-di-cucina/cucina/internal/record"
	"github.com/brigata-di-cucina/cucina/internal/store"
	"github.com/brigata-di-cucina/cucina/internal/testkit/storetest"
)

func TestEveryRecordReadsBackAsWritten(t *testing.T) {
	t.Parallel()
	storetest.Both(t, func(t *testing.T, s *store.Store) {
		must(t, s.Write(t.Context(), wholeMatch("m1")...))
		must(t, s.Write(t.Context(), wholeMatch("m1")...))

		checkWholeMatch(t, s, "m1")
		got(s.Checkpoint(t.Context(), 5)).is(t, checkpoint("m1", `{"turn":3}`))
		got(s.Profiles(t.Context())).is(t, []record.Profile{profile("m1")})
		got(s.Matches(t.Context())).is(t, []store.Match{{ID: "m1", TeamID: 5, StartedAt: noon, Turns: 1, Balance: 4300}})
	})
}
