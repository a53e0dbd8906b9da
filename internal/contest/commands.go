package contest

import (
	"context"

	"github.com/botarena/botarena/leaderboard"
)

// Command is something that an admin can do, alike from the command line and the site.
type Command struct {
	Name, Help string
	// Args names what Do is given, as in "BOT". The site sends them as the fields "name" and "to".
	Args []string
	// Warning, if set, is what the site says before it acts, for a command that is hard to undo.
	Warning string
	Do      action
}

type action func(ctx context.Context, a *Admin, args []string) error

// Commands returns those that issue no secret.
func Commands() []Command {
	plain := func(do func(*Admin, context.Context) error) action {
		return func(ctx context.Context, a *Admin, _ []string) error { return do(a, ctx) }
	}
	named := func(do func(*Admin, context.Context, string) error) action {
		return func(ctx context.Context, a *Admin, args []string) error { return do(a, ctx, args[0]) }
	}
	pause := func(paused bool) action {
		return func(ctx context.Context, a *Admin, _ []string) error { return a.Pause(ctx, paused) }
	}
	setState := func(state leaderboard.State) action {
		return func(ctx context.Context, a *Admin, args []string) error { return a.SetBotState(ctx, args[0], state) }
	}
	promote := func(admin bool) action {
		return func(ctx context.Context, a *Admin, args []string) error { return a.Promote(ctx, args[0], admin) }
	}
	rename := func(ctx context.Context, a *Admin, args []string) error { return a.Rename(ctx, args[0], args[1]) }
	uninvite := func(ctx context.Context, a *Admin, _ []string) error { return a.Ledger.Revoke(ctx, 0) }
	bot, account := []string{"BOT"}, []string{"ACCOUNT"}
	return []Command{
		{"pause", "Stop playing matches; submissions are still taken", nil, "", pause(true)},
		{"resume", "Play matches again", nil, "", pause(false)},
		{"close", "End submissions now, and make the standings final once the ratings are settled", nil,
			"The standings may become final at once, and that cannot be undone.", plain((*Admin).Close)},
		{"reopen", "Undo close, while the standings are not yet final", nil, "", plain((*Admin).Reopen)},
		{"playoff", "Have the playoff played in secret, once the standings are final", nil, "", plain((*Admin).StartPlayoff)},
		{"reveal", "Make the playoff's next tie public", nil, "", plain((*Admin).RevealTie)},
		{"publish", "Make the whole playoff public, as soon as it has been played", nil,
			"Everyone will see who has won.", plain((*Admin).RevealAll)},
		{"disable", "Stop a bot from playing; it stays in the standings", bot, "", setState(leaderboard.Disabled)},
		{"disqualify", "Take a bot out of the standings, and fit the ratings without it", bot,
			"Other bots' ratings may change. If it is in the playoff, that must be played again.", setState(leaderboard.Disqualified)},
		{"enable", "Undo disable or disqualify", bot, "", setState(leaderboard.Active)},
		{"rename", "Give an account and its bot another name", []string{"ACCOUNT", "NAME"}, "", rename},
		{"remove", "Delete an account with its code, and take its bot out of the standings", account,
			"This cannot be undone.", named((*Admin).Remove)},
		{"promote", "Make an account an admin", account, "An admin can read every bot's code, and do all that you can.", promote(true)},
		{"demote", "Make an admin an ordinary account", account, "", promote(false)},
		{"revoke", "End all of an account's secrets", account, "Its owner is locked out until you give them a new link.", named((*Admin).Revoke)},
		{"uninvite", "End all unused invitations", nil, "Links that you have handed out will stop working.", uninvite},
	}
}
