package intel_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/brigata-di-cucina/cucina/intel"
	"github.com/brigata-di-cucina/cucina/internal/arena/blog"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
	"github.com/brigata-di-cucina/cucina/internal/store"
	"github.com/brigata-di-cucina/cucina/internal/testkit/llmtest"
	"github.com/brigata-di-cucina/cucina/internal/testkit/storetest"
)

func TestTheBlogIsReadWholePolitelyAndOnceWithNoModelOrDatabase(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n := newNewsroom(t, blogSages(35)...)
		news := []game.Fact{
			blogCrowds,
			{Turn: 3, Kind: game.MarketTrend, Subject: game.AboutSupply, Ingredient: "Sale di Luna", Factor: 0.25, Confidence: 0.6},
			{Turn: 3, Kind: game.PricingSignal, Subject: game.AboutBudgets, Factor: 0.55, Confidence: 0.6},
			{Turn: 3, Kind: game.NewsEvent, Subject: game.AboutPrestige, Factor: 1.5, Confidence: 0.6},
			{Turn: 3, Kind: game.Regulation, Subject: game.AboutBids, Factor: 10, Confidence: 0.6},
		}
		n.site.Report(news)
		n.read(11 * time.Minute)

		facts := n.archive.Facts()
		if len(facts) != len(news) || slices.ContainsFunc(news, func(f game.Fact) bool { return !slices.Contains(facts, f) }) {
			t.Errorf("facts = %+v", facts)
		}
		if profile, _ := n.archive.Profile("Ugo D'Àrgo-34"); profile.Archetype != game.Sage || len(n.archive.Profiles()) != 35 {
			t.Errorf("%d profiles, the last being %+v", len(n.archive.Profiles()), profile)
		}
		all, indexes := n.visited("/"), n.visited("/tag/")
		if posts := len(all) - len(indexes); posts != 40 || len(n.visited("/tag/bio/page/2/")) != 1 {
			t.Errorf("%d requests for 40 posts, and %d for indexes", posts, len(indexes))
		}
		for i := range all[1:] {
			if gap := all[i+1].at.Sub(all[i].at); gap < 199*time.Millisecond {
				t.Fatalf("%s came %s after %s", all[i+1].path, gap, all[i].path)
			}
		}
	})
}

func TestNewsOvertakesTheBacklogOfBios(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n := newNewsroom(t, blogSages(40)...)
		model := n.useModel(llmtest.Sequence(llmtest.Say(fourfold)))
		n.read(3 * time.Second)
		n.site.Report([]game.Fact{blogCrowds})
		n.nudge(time.Second)
		if len(n.archive.Facts()) != 1 || len(n.archive.Profiles()) > 20 {
			t.Fatalf("%d facts and %d profiles", len(n.archive.Facts()), len(n.archive.Profiles()))
		}

		time.Sleep(time.Minute)
		n.site.Publish("Later", "A word on the customers. Four times as many.")
		n.nudge(time.Second)
		if facts := n.archive.Facts(); len(model.Requests()) != 2 || len(n.archive.Profiles()) != 40 || facts[len(facts)-1].Factor != 4 {
			t.Errorf("%d calls for two news posts, %d profiles, and the facts %+v", len(model.Requests()), len(n.archive.Profiles()), facts)
		}
	})
}

// fourfold is a model's reading of any post that has the words "the customers".
const fourfold = `{"facts":[{"quote":"the customers","subject":"customers","factor":4}]}`

func TestAFailedPostIsRetriedLaterAndBlocksNoOther(t *testing.T) {
	for name, fault := range map[string]http.HandlerFunc{
		"500":        func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusInternalServerError) },
		"no article": func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<p>Maintenance") },
		"hangs":      func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() },
		"too large": func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprint(w, `<article class="gh-article">`+strings.Repeat("a", 1<<20))
		},
		"leaves the host": http.RedirectHandler("http://elsewhere/", http.StatusFound).ServeHTTP,
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				n := newNewsroom(t, blogSages(3)...)
				n.network.Serve("elsewhere", http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("it left the blog") }))
				n.override("/ugo-dargo-0/", fault)
				n.read(20 * time.Second)
				n.nudge(20 * time.Second)
				if tries := len(n.visited("/ugo-dargo-0/")); tries != 1 || len(n.archive.Profiles()) != 2 {
					t.Fatalf("%d tries, %d profiles", tries, len(n.archive.Profiles()))
				}
				n.override("/ugo-dargo-0/", nil)
				time.Sleep(6 * time.Minute)
				if len(n.archive.Profiles()) != 3 {
					t.Error("it was not tried again")
				}
			})
		})
	}
}

func TestAnArticleThatTheModelCannotReadKeepsItsKeywordReading(t *testing.T) {
	for name, c := range map[string]struct {
		reply       llmtest.Reply
		early, last int // requests after five minutes, and in the end
	}{
		"a useless answer": {llmtest.Say(`{"facts":[{"kind":"gossip"}]}`), 1, 1},
		"a refusal":        {llmtest.Fail(http.StatusBadRequest), 6, 10},
	} {
		synctest.Test(t, func(t *testing.T) {
			n := newNewsroom(t)
			n.settings.IntelInterval = 30 * time.Second
			model := n.useModel(llmtest.Sequence(c.reply))
			n.site.Report([]game.Fact{blogCrowds})
			n.read(5 * time.Minute)
			early := len(model.Requests())
			time.Sleep(time.Hour)
			if early != c.early || len(model.Requests()) != c.last || !slices.Equal(n.archive.Facts(), []game.Fact{blogCrowds}) {
				t.Errorf("%s: %d and then %d tries; facts = %+v", name, early, len(model.Requests()), n.archive.Facts())
			}
		})
	}
}

func TestOnlyTheBlogsOwnPostsAreFollowedAndOldNewsIsNotTodays(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n := newNewsroom(t)
		n.override("/tag/news/", func(w http.ResponseWriter, _ *http.Request) {
			for _, link := range []string{"/old/", "http://blog/old/#comments", "../../old/?ref=x", "http://elsewhere/a/", "//elsewhere/b/",
				"/rss/", "/about/", "/author/x/", "/page/2/", "/favicon.ico", "mailto:a@blog", "%zz"} {
				fmt.Fprintf(w, `<a href=%q>link</a>`, link)
			}
		})
		n.override("/old/", func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprint(w, `<meta property="article:published_time" content="1999-12-01T10:00:00.000Z">
				<article class="gh-article"><script>budgets double</script><p>Five times the customers</p><p>No rain</p></article>`)
		})
		n.read(time.Minute)
		old := blogCrowds
		old.Turn = 0
		if posts := len(n.visited("/")) - len(n.visited("/tag/")); posts != 1 || !slices.Equal(n.archive.Facts(), []game.Fact{old}) {
			t.Errorf("visited %v; facts = %+v", n.visited("/"), n.archive.Facts())
		}
	})
}

func TestABusyBlogIsLeftAloneAsLongAsItAsks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n := newNewsroom(t, blogSages(1)...)
		n.override("/tag/news/", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", "400")
			w.WriteHeader(http.StatusTooManyRequests)
		})
		n.read(399 * time.Second)
		n.override("/tag/news/", nil)
		asked := len(n.visited("/"))
		time.Sleep(5 * time.Minute)
		if asked != 1 || len(n.archive.Profiles()) != 1 {
			t.Errorf("%d requests during the pause, %d profiles after it", asked, len(n.archive.Profiles()))
		}
	})
}

func TestReadingsReachADatabaseThatComesBackAndOutliveARestart(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ready, dir := storetest.Dir(t), filepath.Join(t.TempDir(), "data")
		if err := os.WriteFile(dir, nil, 0o600); err != nil { // a file where the folder should be
			t.Fatal(err)
		}
		n := newNewsroom(t, blogSages(2)...)
		n.store = storetest.Open(t, store.Options{Dir: dir})
		n.useModel(llmtest.Sequence(llmtest.Hang()))
		n.site.Publish("Two stories", "Customers quintuple. Budgets are halved.")
		n.read(10 * time.Second)
		if os.Remove(dir) != nil || os.Rename(ready, dir) != nil {
			t.Fatal("cannot bring the database back")
		}
		n.stop()
		sources := func() (all []string) {
			facts, _ := n.store.Facts(t.Context(), "m")
			for _, fact := range facts {
				all = append(all, fact.Source)
			}
			profiles, _ := n.store.Profiles(t.Context(), "m")
			for _, profile := range profiles {
				all = append(all, profile.Source)
			}
			return all
		}
		if diff := cmp.Diff(slices.Repeat([]string{"keywords"}, 4), sources()); diff != "" {
			t.Fatal(diff)
		}

		n.board.Load(func(v *state.View) { v.Turn++ })
		n.settings.LLM = llmtest.Settings(n.network.Serve("mended", llmtest.New(llmtest.Sequence(llmtest.Say(
			`{"facts":[{"quote":"Customers quintuple","subject":"customers","factor":5}]}`)))))
		n.read(10 * time.Second)
		if diff := cmp.Diff([]string{"model", "keywords", "keywords"}, sources()); diff != "" {
			t.Error(diff)
		}
		if posts := len(n.visited("/")) - len(n.visited("/tag/")); posts != 3 || len(n.archive.Facts()) != 1 || n.archive.Facts()[0].Factor != 5 {
			t.Errorf("%d requests for 3 posts; facts = %+v", posts, n.archive.Facts())
		}
	})
}

func TestProbingCountsTheFirstPagesAndFailsWhereThereIsNoBlog(t *testing.T) {
	t.Parallel()
	server := httptest.NewServer(blog.New(blogSages(2)))
	defer server.Close()
	if news, bios, err := intel.ProbeBlog(t.Context(), server.URL); news != 0 || bios != 2 || err != nil {
		t.Errorf("%d news, %d bios, %v", news, bios, err)
	}
	if _, _, err := intel.ProbeBlog(t.Context(), server.URL+"/not/here"); !strings.Contains(fmt.Sprint(err), "404") {
		t.Error(err)
	}
}
