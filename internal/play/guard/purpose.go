package guard

import (
	"fmt"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
)

// Purpose is why a trade is made or a message sent. It ties the call to the
// owner's flag for that feature.
type Purpose string

// The purposes.
const (
	Buying    Purpose = "buying"
	Selling   Purpose = "selling"
	Scalping  Purpose = "scalping"
	Emergency Purpose = "emergency"
	Reply     Purpose = "reply"
	Outreach  Purpose = "outreach"
)

// Enabled reports whether the flags allow the purpose.
func (p Purpose) Enabled(flags config.Flags) bool {
	on, _ := p.flag(flags)
	return on
}

func (p Purpose) flag(flags config.Flags) (on bool, name string) {
	switch p {
	case Buying:
		return flags.MarketBuying, "ENABLE_MARKET_BUYING"
	case Selling:
		return flags.MarketSelling, "ENABLE_MARKET_SELLING"
	case Scalping:
		return flags.Scalping, "ENABLE_SCALPING"
	case Emergency:
		return flags.EmergencyBuy, "ENABLE_EMERGENCY_BUY"
	case Outreach:
		return flags.ProactiveOutreach, "ENABLE_PROACTIVE_OUTREACH"
	}
	return p == Reply, ""
}

// checkPurpose asks nothing of a withdrawal: an entry must be removable after
// its flag has been turned off.
func (p proposal) checkPurpose() error {
	var fits bool
	switch trade, trading := p.trade(); {
	case p.Call.Tool() == game.ToolSendMessage:
		if p.Agent == game.Operator {
			return nil
		}
		fits = p.Purpose == Reply || p.Purpose == Outreach
	case !trading:
		return nil
	case trade.Side == game.Sell:
		fits = p.Purpose == Selling || p.Purpose == Scalping
	case p.Purpose == Emergency:
		fits = p.view.Phase == game.Serving && !trade.Posted
	default:
		fits = p.Purpose == Buying || p.Purpose == Scalping
	}
	if !fits {
		return fmt.Errorf("the purpose %q does not cover it", p.Purpose)
	}
	if on, name := p.Purpose.flag(p.settings.Flags); !on {
		return fmt.Errorf("%s is off", name)
	}
	return nil
}
