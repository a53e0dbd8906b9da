package contest

import (
	"github.com/botarena/botarena/internal/contest"
	"github.com/botarena/botarena/leaderboard"
)

func (v *visit) home() (err error) {
	var home struct {
		contest.Status
		Title   string               `json:"title"`
		Game    string               `json:"game"`
		Account *leaderboard.Account `json:"account,omitempty"`
		contest.Entrant
	}
	ctx := v.r.Context()
	home.Title, home.Game = v.contest.Rules.Title, v.contest.Plan.Variant.Game
	home.Status, err = v.contest.Status(ctx)
	if err == nil && home.Phase == contest.Final && home.PlayoffState == "" && v.contest.Rules.Playoff == nil {
		home.Champions, err = v.contest.Leaders(ctx)
	}
	if err == nil && v.account.ID != 0 {
		home.Account = &v.account
		home.Entrant, err = v.contest.Entrant(ctx, v.account)
	}
	if err != nil {
		return err
	}
	return v.show("home", home.Title, &home)
}
