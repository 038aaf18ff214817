package doctor

import (
	"context"

	"github.com/brigata-di-cucina/cucina/internal/operator/notices"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
)

// checkNotice sends a test only when asked, since people will read it.
func checkNotice(send bool) func(context.Context, config.Settings) Check {
	return func(ctx context.Context, settings config.Settings) Check {
		switch {
		case settings.NotifyURL == "" && send:
			return Check{Status: Failed, Detail: "NOTIFY_URL is not set", Fix: "set it to the address of an incoming webhook"}
		case settings.NotifyURL == "":
			return skipped("NOTIFY_URL is not set")
		case !send:
			return skipped("--notify sends a test to NOTIFY_URL")
		}
		test := notices.Notice{Event: notices.Test, Text: "This is a test from 'cucina doctor'. Notices will arrive here."}
		if err := notices.Post(ctx, nil, settings, test); err != nil {
			return failed(err, "copy the webhook's whole address into NOTIFY_URL, and check that the webhook still exists")
		}
		return passed("the webhook took a test")
	}
}
