package store_test

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/brigata-di-cucina/cucina/internal/store"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
	"github.com/brigata-di-cucina/cucina/internal/testkit/storetest"
)

func TestASecondReadingOfAPostReplacesItsFacts(t *testing.T) {
	storetest.Both(t, func(t *testing.T, s *store.Store) {
		page := record.BlogPage{Slug: "rain", Kind: record.BlogNews, Match: "m", Turn: 4, Title: "Rain", Text: "Wet.", FetchedAt: time.Unix(9, 0)}
		first, second := record.Fact{Match: "m", Slug: "rain"}, record.Fact{Match: "m", Slug: "rain", Number: 1}
		save := func(wantFacts int, records ...record.Record) []record.BlogPage {
			t.Helper()
			if err := s.Write(t.Context(), record.BlogPost{BlogPage: page, Records: records}); err != nil {
				t.Fatal(err)
			}
			facts, _ := s.Facts(t.Context(), "m")
			pages, err := s.BlogPages(t.Context(), "m")
			if err != nil || len(facts) != wantFacts {
				t.Fatalf("%d facts, want %d; %v", len(facts), wantFacts, err)
			}
			return pages
		}
		save(2, first, second)
		page.Attempts, page.NextAttempt, page.LastError = 1, time.Unix(70, 0), "timeout"
		if diff := cmp.Diff([]record.BlogPage{page}, save(2)); diff != "" {
			t.Error(diff)
		}
		page.Processed = true
		if got := save(1, first)[0]; !got.Processed || got.Text != page.Text {
			t.Errorf("got %+v", got)
		}
	})
}
