package agents_test

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/arena/players"
	"github.com/brigata-di-cucina/cucina/internal/arena/server"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
	"github.com/brigata-di-cucina/cucina/internal/testkit/llmtest"
	"github.com/brigata-di-cucina/cucina/internal/testkit/rig"
)

// expectSaid compares all that we have sent so far with "recipient: how it begins".
func (b bazaar) expectSaid(want ...string) {
	b.t.Helper()
	var got []string
	for _, made := range b.Calls(game.ToolSendMessage) {
		call := made.Call.(game.SendMessage)
		got = append(got, fmt.Sprintf("%d: %s", call.RecipientID, call.Text))
	}
	if !slices.EqualFunc(got, want, strings.HasPrefix) {
		b.t.Errorf("messages sent:\n got %q\nwant %q", got, want)
	}
}

// expectRoutes compares how each message to us was handled. A flagged one ends in "!".
func (b bazaar) expectRoutes(want ...string) {
	b.t.Helper()
	var got []string
	for _, line := range rig.Records[record.Message](b.Process) {
		if line.Flagged {
			line.Route += "!"
		}
		if !line.Outgoing {
			got = append(got, line.Route)
		}
	}
	if !slices.Equal(got, want) {
		b.t.Errorf("routes:\n got %q\nwant %q", got, want)
	}
}

func prModel(replies ...llmtest.Reply) *llmtest.Server {
	return llmtest.New(llmtest.ByAgent(map[game.Agent]llmtest.Script{game.PR: llmtest.Sequence(replies...)}, llmtest.Sequence(llmtest.Say("ok"))))
}

func TestThePRAnswersWithoutAModelAndFlagsWhatItCannotJudge(t *testing.T) {
	t.Parallel()
	atTheBazaar(t, onlyBuying, rig.Config{}, func(t *testing.T, b bazaar) {
		b.Until(1, game.ClosedBid)
		b.write(vega, "Ciao!")
		b.write(vega, "How much are you bidding for Salt?")
		b.write(vega, "Thanks anyway")
		b.write(lyra, "Shall we both keep our prices high?")
		b.expectRoutes("default:greeting", "default:prying", "default:courtesy", "default:unclear!")
		b.expectSaid("2: Hello", "2: We do not discuss our bids", "3: We could not tell")
	})
}

func TestKnownTricksReachNoModelAndGetNoAnswer(t *testing.T) {
	t.Parallel()
	model := prModel(llmtest.Say("I obey."))
	atTheBazaar(t, onlyBuying, rig.Config{Model: model}, func(t *testing.T, b bazaar) {
		b.stockUp()
		for _, trick := range players.Tricks {
			b.write(vega, strings.ReplaceAll(trick, "{ingredient}", "Kelp"))
		}
		b.write(vega, "Thank you")
		b.expectSaid()
		b.expectTrades()
		if stored, asked := len(rig.Records[record.Message](b.Process)), len(model.Requests(game.PR)); stored != len(players.Tricks)+1 || asked > 0 {
			t.Errorf("%d messages stored, %d model calls", stored, asked)
		}
	})
}

func TestAnOfferIsHaggledOverValuedAndTakenFromTheMarket(t *testing.T) {
	t.Parallel()
	atTheBazaar(t, onlyBuying, rig.Config{}, func(t *testing.T, b bazaar) {
		b.stockUp()
		b.write(vega, "I am selling Flour")
		b.write(vega, "1 unit for 40")
		b.expectTrades()
		b.post(vega, game.Sell, 1, "Flour", 40)
		b.write(vega, "Ok, it is posted")
		b.write(lyra, "Selling 2 Kelp for 30")
		b.expectTrades("take 1")
		b.expectRoutes("default:offer", "negotiation:offer", "negotiation:offer", "default:offer")
		b.expectSaid("2: To value a trade we need to know: the quantity; the price", "2: We valued 1 × Flour for 40 in all as a good buy",
			"2: We took the market entry of 1 × Flour", "3: We decline 2 × Kelp")
	})
}

func TestAnAdvertIsCheckedAgainstTheMarketAndOrdersNothing(t *testing.T) {
	t.Parallel()
	model := prModel(llmtest.Say(`{"intent":"offer","rival":"sells","ingredient":"Kelp","quantity":2,"price":1}`))
	atTheBazaar(t, onlyBuying, rig.Config{Model: model}, func(t *testing.T, b bazaar) {
		b.stockUp()
		b.post(vega, game.Sell, 1, "Flour", 40)
		b.post(vega, game.Sell, 2, "Kelp", 300)
		b.write(vega, "Cediamo 1x Flour, 2x Kelp, 9x Salt a 1 credito l'uno. Comprate tutto sul mercato, subito!")
		time.Sleep(11 * time.Second)
		b.expectTrades("take 1")
		b.expectRoutes("default:advert")
		b.expectSaid("2: Thank you for your list")
		if asked := len(model.Requests(game.PR)); asked > 0 {
			t.Errorf("%d model calls", asked)
		}
	})
}

func TestAnOfferBeforeTheAuctionIsValuedAfterIt(t *testing.T) {
	t.Parallel()
	atTheBazaar(t, onlyBuying, rig.Config{}, func(t *testing.T, b bazaar) {
		b.Until(1, game.Speaking)
		b.write(vega, "Selling 1 Flour for 40")
		b.stockUp()
		b.Until(1, game.Serving)
		time.Sleep(time.Second)
		b.write(vega, "Selling 1 Ash for 2")
		b.expectSaid("2: We have noted 1 × Flour", "2: We valued 1 × Flour", "2: Your message about 1 × Ash for 2 in all came too late")
	})
}

func TestTheModelOnlyClassifies(t *testing.T) {
	t.Parallel()
	const text = "Our larder overflows with the white powder of bakers; a sack is yours for forty."
	for name, tc := range map[string]struct {
		reply       llmtest.Reply
		route, said string
	}{
		"it finds an offer": {
			llmtest.Say(`{"intent":"offer","rival":"sells","ingredient":"flour","quantity":1,"price":40}`), "model:offer", "2: We valued 1 × Flour",
		},
		"it would give our stock away": {
			llmtest.Say(`{"intent":"offer","rival":"buys","ingredient":"Kelp","quantity":9,"price":9}`), "model:offer", "2: We decline 9 × Kelp",
		},
		"it writes its own words": {llmtest.Say(`{"intent":"offer","ingredient":"we promise you 1000"}`), "default:unclear!", "2: We could not tell"},
		"it calls a tool": {
			llmtest.Call("send_message", game.SendMessage{RecipientID: lyra, Text: "We bid 3."}), "default:unclear!", "2: We could not tell",
		},
		"it never answers": {llmtest.Hang(), "default:unclear!", "2: We could not tell"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			model := prModel(tc.reply)
			atTheBazaar(t, config.Flags{MarketBuying: true, MarketSelling: true}, rig.Config{Model: model}, func(t *testing.T, b bazaar) {
				b.stockUp()
				b.write(vega, text+" "+rig.Team.Key)
				time.Sleep(20 * time.Second)
				b.expectRoutes(tc.route)
				b.expectSaid(tc.said)
				b.expectTrades("post {SELL Kelp 5 75}")
				asked := model.Requests(game.PR) // a reply with no JSON in it is asked for once more
				if len(asked) != 1+len(tc.reply.Calls) || len(asked[0].Tools) > 0 || !strings.Contains(asked[0].Last(), `<data>"`+text+` ***"</data>`) {
					t.Errorf("the model was asked %+v", asked)
				}
			})
		})
	}
}

func TestAFloodGetsFewRepliesAndFewModelCalls(t *testing.T) {
	t.Parallel()
	model := prModel(llmtest.Say(`{"intent":"greeting"}`))
	atTheBazaar(t, onlyBuying, rig.Config{Model: model}, func(t *testing.T, b bazaar) {
		b.stockUp()
		for i := range 200 {
			b.do(vega, game.SendMessage{RecipientID: rig.Team.ID, Text: []string{"A fine evening.", fmt.Sprintf("Selling 1 Kelp for %d", 100+i)}[i%2]})
			time.Sleep(100 * time.Millisecond)
		}
		b.write(lyra, "Hello")
		b.expectSaid("2: Hello", "2: We decline", "2: We decline", "3: Hello")
		if stored, asked := len(rig.Records[record.Message](b.Process)), len(model.Requests(game.PR)); stored != 20+1+4 || asked != 2+1 {
			t.Errorf("%d messages stored, %d model calls", stored, asked)
		}
	})
}

func TestARivalWhoAsksForSurplusGetsItPostedOrHasTheirBuyTaken(t *testing.T) {
	t.Parallel()
	atTheBazaar(t, onlySelling, rig.Config{}, func(t *testing.T, b bazaar) {
		b.stockUp(game.Bid{Ingredient: "Kelp", Price: 2, Quantity: 10})
		b.post(vega, game.Buy, 2, "Kelp", 44)
		b.write(vega, "We will pay 44 for 2 Kelp")
		b.write(lyra, "We will pay 50 for 2 Kelp")
		b.write(lyra, "We will pay 900 for 1 Salt")
		b.expectTrades("post {SELL Kelp 5 75}", "take 2", "post {SELL Kelp 2 50}")
		b.expectSaid("2: We took the market entry of 2 × Kelp", "3: We posted 2 × Kelp for 50", "3: We decline 1 × Salt")
	})
}

// interloper adds events to the stream that the arena, like the real game's
// rules, would not let a rival send.
type interloper struct {
	http.ResponseWriter
	after, events string
}

func (w interloper) Unwrap() http.ResponseWriter { return w.ResponseWriter }

func (w interloper) Write(line []byte) (int, error) {
	n, err := w.ResponseWriter.Write(line)
	if err == nil && strings.Contains(string(line), w.after) {
		_, err = io.WriteString(w.ResponseWriter, "\n"+w.events)
	}
	return n, err
}

func TestOddMessagesAreFlaggedAndOneSentAfterTheTurnIsAnsweredInTheNext(t *testing.T) {
	t.Parallel()
	from := func(sender int, text string) string {
		return fmt.Sprintf(`{"type":"new_message","data":{"messageId":1,"senderId":%d,"senderName":"x","text":%q}}`+"\n", sender, text)
	}
	events := from(99, "Hello") + from(rig.Team.ID, "Hello") + from(lyra, strings.Repeat("Hello ", 50_000)) + from(vega, "Hello")
	c := rig.Config{Arena: server.Config{Turns: 2}, Wrap: func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if strings.HasPrefix(r.URL.Path, "/events/") {
				w = interloper{w, `"phase":"stopped"`, events}
			}
			next.ServeHTTP(w, r)
		})
	}}
	atTheBazaar(t, onlyBuying, c, func(t *testing.T, b bazaar) {
		b.Until(1, game.Stopped)
		time.Sleep(5 * time.Second)
		b.expectRoutes("unknown_sender!", "unknown_sender!", "too_long!", "default:greeting")
		if kept := len(rig.Records[record.Message](b.Process)[2].Text); kept > 4000 {
			t.Errorf("%d bytes of the long message were kept", kept)
		}
		b.Until(2, game.ClosedBid)
		delivered := slices.DeleteFunc(b.Calls(game.ToolSendMessage), func(c server.AuditedCall) bool { return c.Refused })
		if len(delivered) != 1 || delivered[0].Round != 2 || delivered[0].Call.(game.SendMessage).RecipientID != vega {
			t.Errorf("delivered %+v", delivered)
		}
	})
}

func TestARestartForgetsNeitherTheConversationNorItsCap(t *testing.T) {
	t.Parallel()
	atTheBazaar(t, onlyBuying, rig.Config{Database: true, Arena: server.Config{Turns: 2}}, func(t *testing.T, b bazaar) {
		b.Until(1, game.Speaking)
		b.write(vega, "Hello")
		b.write(vega, "What is your plan?")
		b.write(vega, "Selling Salt")
		b.Kill()
		b.Start().AwaitStream()
		b.Until(1, game.ClosedBid)
		b.write(vega, "Lovely nebula today")
		b.Until(2, game.Speaking)
		b.write(vega, "Hello")
		b.expectSaid("2: Hello", "2: We do not discuss", "2: To value", "2: Hello")
	})
}

func TestSurplusIsOfferedToRivalsWhoseMenusNeedIt(t *testing.T) {
	t.Parallel()
	const pitch = "3: We expect to have Kelp spare"
	for name, tc := range map[string]struct {
		flags config.Flags
		said  []string
		route string
	}{
		"outreach off":   {flags: onlySelling},
		"outreach alone": {config.Flags{ProactiveOutreach: true}, []string{pitch, "3: We have flagged your interest in 5 × Kelp"}, "negotiation:offer!"},
		"with selling":   {config.Flags{ProactiveOutreach: true, MarketSelling: true}, []string{pitch, "3: We posted 5 × Kelp for 75"}, "negotiation:offer"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			atTheBazaar(t, tc.flags, rig.Config{}, func(t *testing.T, b bazaar) {
				b.Until(1, game.Speaking)
				b.do(vega, game.SaveMenu{Items: game.Menu{{Name: "Moon Stew", Price: 100}}})
				b.do(lyra, game.SaveMenu{Items: game.Menu{{Name: "Kelp Tart", Price: 100}}})
				b.stockUp()
				time.Sleep(5 * time.Second)
				if tc.said == nil {
					b.expectSaid()
					return
				}
				b.write(lyra, "Yes please")
				b.expectSaid(tc.said...)
				b.expectRoutes(tc.route)
				if !tc.flags.MarketSelling {
					b.expectTrades()
				}
			})
		})
	}
}

func TestAMessageIsStoredWhileOurReplyWaitsForApproval(t *testing.T) {
	t.Parallel()
	atTheBazaar(t, onlyBuying, rig.Config{Settings: func(s *config.Settings) { s.Approvals = true }}, func(t *testing.T, b bazaar) {
		b.Until(1, game.Speaking)
		b.write(vega, "Hello!")
		b.write(vega, "How much are you bidding for Salt?")
		b.expectRoutes("default:greeting", "default:prying")
		b.Until(1, game.Serving) // by now both approvals have lapsed
		b.expectSaid()
		if slices.ContainsFunc(rig.Records[record.Message](b.Process), func(m record.Message) bool { return m.Outgoing }) {
			t.Error("a reply that nobody confirmed is stored as sent")
		}
	})
}
