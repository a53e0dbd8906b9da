package contest

import (
	"errors"
	"fmt"
	"net/http"
	"strconv"

	"github.com/botarena/botarena/internal/contest"
	"github.com/botarena/botarena/internal/refusal"
	"github.com/botarena/botarena/internal/web/layout"
	"github.com/botarena/botarena/leaderboard"
)

// owner returns the account that the path names, if the visitor may see what is private to it.
func (v *visit) owner() (leaderboard.Account, error) {
	name := layout.Name(v.r, "name")
	if !contest.MayRead(v.account, name) {
		return leaderboard.Account{}, refusal.New(http.StatusForbidden, "Its results are in the standings.", "A bot's versions are for its author and admins")
	}
	return v.contest.Account(v.r.Context(), name)
}

func (v *visit) entrantPage() error {
	owner, err := v.owner()
	if err != nil {
		return err
	}
	found, err := v.contest.Entrant(v.r.Context(), owner)
	if err != nil {
		return err
	}
	return v.show("bot", owner.Name, &found)
}

func (v *visit) submission() (leaderboard.Submission, error) {
	owner, err := v.owner()
	if err != nil {
		return leaderboard.Submission{}, err
	}
	// Zero, which is what a bad number gives, is no version's.
	number, _ := strconv.Atoi(v.r.PathValue("version"))
	return v.contest.Submission(v.r.Context(), owner, number)
}

func (v *visit) version() error {
	found, err := v.submission()
	if err != nil {
		return err
	}
	if found.Status == leaderboard.StatusChecking || found.Status == leaderboard.StatusWaiting {
		v.w.Header().Set("Refresh", "2")
	}
	return v.showVersion(contest.Receipt{Submission: found})
}

func (v *visit) showVersion(receipt contest.Receipt) error {
	return v.show("version", fmt.Sprintf("%s, version %d", receipt.Bot, receipt.Number), &struct {
		contest.Receipt
		Connected bool `json:"connected"`
	}{receipt, v.contest.Connected(receipt.Submission)})
}

func (v *visit) code() error {
	found, err := v.submission()
	if err != nil {
		return err
	}
	data, err := v.contest.Ledger.Upload(v.r.Context(), found.ID)
	if err != nil {
		return err
	}
	return v.download(found.Source, data)
}

func (v *visit) submit() error {
	receipt, err := v.contest.Submit(v.r.Context(), v.account, v.readEntry)
	if err != nil {
		return err
	}
	if receipt.ConnectURL != "" {
		return v.showVersion(receipt)
	}
	return v.done(fmt.Sprintf("contest/bots/%s/%d", layout.Segment(receipt.Bot), receipt.Number), &receipt)
}

// connect answers in plain text, which a bot shows to its author as it is.
func (v *visit) connect() error {
	err := v.contest.Connect(v.w, v.r, v.r.PathValue("token"))
	if errors.Is(err, leaderboard.ErrNotFound) {
		http.Error(v.w, "this token is wrong, or its version was refused, replaced or revoked; see the contest's page", http.StatusUnauthorized)
	} else if _, refused := errors.AsType[*refusal.Error](err); refused {
		http.Error(v.w, "the contest is over, and its standings are final", http.StatusGone)
	} else {
		// On a failure of ours, a bot tries again.
		return err
	}
	return nil
}

func (v *visit) play() error {
	room, err := v.contest.Play(v.r.Context(), v.account)
	if err != nil {
		return err
	}
	return v.done(room, map[string]string{"room": room})
}
