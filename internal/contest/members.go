package contest

import (
	"context"
	"fmt"
	"strings"

	"github.com/botarena/botarena/leaderboard"
)

// Member is an account, a bot on the ladder, or both under one name.
type Member struct {
	Name    string `json:"name"`
	Account bool   `json:"account"`
	Admin   bool   `json:"admin"`
	// Kind and State are empty without a bot. State is "active", "disabled" or "disqualified".
	Kind  string `json:"kind,omitempty"`
	State string `json:"state,omitempty"`
	// Latest describes the account's newest version if that is not playing, as in "version 2: refused".
	Latest string `json:"latest,omitempty"`
}

// Members lists the accounts, and then the bots that have none.
func (a *Admin) Members(ctx context.Context) (members []Member, err error) {
	_, t, err := a.ladder(ctx)
	if err != nil {
		return nil, err
	}
	accounts, err := a.Ledger.Accounts(ctx)
	if err != nil {
		return nil, err
	}
	latest, err := a.Ledger.LatestSubmissions(ctx)
	if err != nil {
		return nil, err
	}
	notPlaying, index := map[int64]string{}, map[string]int{}
	for _, v := range latest {
		if status := statusOf(v, leaderboard.Active); status != leaderboard.StatusPlaying {
			notPlaying[v.Account] = fmt.Sprintf("version %d: %s", v.Number, status)
		}
	}
	for i, account := range accounts {
		members, index[account.Name] = append(members, Member{Name: account.Name, Account: true, Admin: account.Admin, Latest: notPlaying[account.ID]}), i
	}
	for _, e := range t.Entrants {
		if e.State == leaderboard.Replaced || strings.HasSuffix(strings.TrimSuffix(e.Name, leaderboard.InPerson), leaderboard.Removed) {
			continue
		}
		i, known := index[e.Name]
		if !known {
			i, members = len(members), append(members, Member{Name: e.Name})
		}
		members[i].Kind, members[i].State = e.Kind, stateName(e.State)
	}
	return members, nil
}
