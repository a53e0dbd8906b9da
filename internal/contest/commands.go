package contest

import (
	"context"

	"github.com/botarena/botarena/leaderboard"
)

// Order is something that an admin can have done, alike from the command line and the site.
type Order struct {
	Name, Help string
	// Subject says what Do takes the name of: "BOT", "ACCOUNT" or nothing.
	Subject string
	Do      func(ctx context.Context, o *Admin, name string) error
}

// Orders returns those that issue no secret.
func Commands() []Order {
	toggle := func(set func(*Admin, context.Context, bool) error, on bool) func(context.Context, *Admin, string) error {
		return func(ctx context.Context, o *Admin, _ string) error { return set(o, ctx, on) }
	}
	rule := func(state leaderboard.State) func(context.Context, *Admin, string) error {
		return func(ctx context.Context, o *Admin, bot string) error { return o.SetBotState(ctx, bot, state) }
	}
	promote := func(admin bool) func(context.Context, *Admin, string) error {
		return func(ctx context.Context, o *Admin, name string) error { return o.Promote(ctx, name, admin) }
	}
	return []Order{
		{"pause", "Stop playing matches; submissions are still taken", "", toggle((*Admin).Pause, true)},
		{"resume", "Play matches again", "", toggle((*Admin).Pause, false)},
		{"close", "End submissions now, and make the table final once it is settled", "", toggle((*Admin).Close, true)},
		{"reopen", "Undo close, while the table is not yet final", "", toggle((*Admin).Close, false)},
		{"disable", "Stop a bot from playing; it keeps its line", "BOT", rule(leaderboard.Disabled)},
		{"disqualify", "Take a bot off the table, and fit the ratings without it", "BOT", rule(leaderboard.Disqualified)},
		{"enable", "Undo disable or disqualify", "BOT", rule(leaderboard.Active)},
		{"promote", "Make an account an admin", "ACCOUNT", promote(true)},
		{"demote", "Make an admin an ordinary account", "ACCOUNT", promote(false)},
		{"revoke", "End all of an account's secrets", "ACCOUNT", func(ctx context.Context, o *Admin, name string) error { return o.Revoke(ctx, name) }},
		{"uninvite", "End all unused invitations", "", func(ctx context.Context, o *Admin, _ string) error { return o.Ledger.Revoke(ctx, 0) }},
	}
}
