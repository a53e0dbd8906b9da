package contest

import (
	"bytes"
	"cmp"
	"net/http"
	"slices"

	"github.com/botarena/botarena/arena/replay"
	"github.com/botarena/botarena/internal/contest"
	"github.com/botarena/botarena/internal/refusal"
	"github.com/botarena/botarena/runner/web/viewer"
)

func (v *visit) startPractice() error {
	if err := v.contest.StartPractice(v.r.Context(), v.account, v.field("opponent")); err != nil {
		return err
	}
	return v.done("contest/practice", nil)
}

var errNoPractice = refusal.New(http.StatusNotFound, "Only your latest is kept, until the server restarts.", "You have no practice match")

func (v *visit) practice() error {
	practice := v.contest.LatestPractice(v.account)
	if practice == nil {
		return errNoPractice
	}
	outcome := ""
	if practice.Pending() {
		v.w.Header().Set("Refresh", "1")
	} else if match := practice.Match; match != nil {
		own, other := match.Standings[practice.Seat].Rank, match.Standings[practice.OpponentSeat].Rank
		outcome = [...]string{"Your bot won", "It was a draw", "Your bot lost"}[1+cmp.Compare(own, other)]
	}
	return v.show("practice", "Practice match", struct {
		*contest.Practice
		Outcome string
	}{practice, outcome})
}

func (v *visit) practiceReplay() error {
	practice := v.contest.LatestPractice(v.account)
	if practice == nil || practice.Match == nil {
		return errNoPractice
	}
	return v.showReplay(*practice.Match)
}

// showReplay answers with a page that plays a match which is in no public tournament.
func (v *visit) showReplay(match replay.Replay) error {
	match.Records = slices.Clone(match.Records)
	for seat, bot := range match.Bots {
		if !contest.MayRead(v.account, bot) {
			viewer.Withhold(&match.Records[seat])
		}
	}
	var page bytes.Buffer
	if err := viewer.WriteHTML(&page, &match, v.drawings[match.Variant.Game]); err != nil {
		return err
	}
	v.w.Header().Set("Content-Type", "text/html; charset=utf-8")
	// The page is made to be opened as a file, with its scripts inside. It needs nothing from the site.
	v.w.Header().Set("Content-Security-Policy", "default-src data: blob: 'unsafe-inline' 'wasm-unsafe-eval'; form-action 'none'; frame-ancestors 'self'")
	_, _ = page.WriteTo(v.w) // a visitor who has left needs no answer
	return nil
}
