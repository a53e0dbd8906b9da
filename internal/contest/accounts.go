package contest

import (
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/botarena/botarena/internal/refusal"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/runner/config"
)

const (
	// MaxAccounts leaves the ladder room for the organiser's bots and for people.
	MaxAccounts = 900
	// MaxName is the most characters in an account's name.
	MaxName = 40
	// linkLife is how long a link can be used.
	linkLife = 14 * 24 * time.Hour
	// SessionLife is how long a browser stays signed in.
	SessionLife = 30 * 24 * time.Hour

	// JoinPath leads from the site's root to a link's page. The secret follows.
	JoinPath = "contest/join/"
	// BotPath likewise leads to a bot's socket.
	BotPath = "contest/bot/"

	firstAdmin = "admin"
)

// Issued is a secret, for the one time that it is shown.
type Issued struct {
	Name   string `json:"name,omitempty"`
	Secret string `json:"secret"`
}

// signUp makes an account and returns its token. It spends the invitation, unless that is empty.
func (a *Admin) signUp(ctx context.Context, name, invitation string) (account leaderboard.Account, token string, err error) {
	c, err := a.Ledger.Contest(ctx)
	if err == nil {
		account, err = newAccount(c, name)
	}
	if err != nil {
		return account, "", err
	}
	accounts := []leaderboard.Account{account}
	tokens, err := a.Ledger.AddAccounts(ctx, accounts, invitation, MaxAccounts)
	if err != nil {
		return account, "", err
	}
	return accounts[0], tokens[0], nil
}

// Join spends a link. An invitation makes an account of that name, and gives its token;
// any other link ignores the name.
func (a *Admin) Join(ctx context.Context, link, name string) (account leaderboard.Account, token string, err error) {
	credential, err := a.Ledger.Credential(ctx, leaderboard.Link, link)
	if err != nil {
		return account, "", err
	}
	if credential.Account == 0 {
		return a.signUp(ctx, name, link)
	}
	if err := a.Ledger.Spend(ctx, link); err != nil {
		return account, "", err
	}
	account, err = a.Ledger.Account(ctx, credential.Account)
	return account, "", err
}

// Identify returns the account that a token or a session belongs to, or [leaderboard.ErrNotFound].
func (a *Admin) Identify(ctx context.Context, kind, secret string) (leaderboard.Account, error) {
	credential, err := a.Ledger.Credential(ctx, kind, secret)
	if err != nil {
		return leaderboard.Account{}, err
	}
	return a.Ledger.Account(ctx, credential.Account)
}

// Account finds an account by its name, in any letter case.
func (a *Admin) Account(ctx context.Context, name string) (leaderboard.Account, error) {
	return a.Ledger.AccountNamed(ctx, config.Fold(name))
}

// Invite returns links, each of which lets one newcomer sign up.
func (a *Admin) Invite(ctx context.Context, count int) ([]Issued, error) {
	if count < 1 || count > MaxAccounts {
		return nil, refusal.New(http.StatusBadRequest, "Ask for one for each newcomer.", "The number of invitations must be from 1 to %d", MaxAccounts)
	}
	return a.links(ctx, leaderboard.Account{}, count)
}

// Link returns a link that signs an account in once, and ends its earlier one.
func (a *Admin) Link(ctx context.Context, name string) ([]Issued, error) {
	account, err := a.Account(ctx, name)
	if err != nil {
		return nil, err
	}
	return a.links(ctx, account, 1)
}

func (a *Admin) links(ctx context.Context, account leaderboard.Account, count int) (links []Issued, err error) {
	c, err := a.Ledger.Contest(ctx)
	if err != nil {
		return nil, err
	}
	link := leaderboard.Credential{Kind: leaderboard.Link, Account: account.ID, Expires: time.Now().Add(linkLife)}
	secrets, err := a.Ledger.Issue(ctx, slices.Repeat([]leaderboard.Credential{link}, count)...)
	for _, secret := range secrets {
		links = append(links, Issued{account.Name, c.URL + JoinPath + secret})
	}
	return links, err
}

// Revoke ends an account's token, link, sessions and connected bot, and calls off a match
// that its owner is playing. Its uploaded bot plays on.
func (a *Admin) Revoke(ctx context.Context, name string) error {
	account, err := a.Account(ctx, name)
	if err != nil {
		return err
	}
	return a.apply(ctx, a.Ledger.Revoke(ctx, account.ID))
}

// Promote makes an account an admin, or with false an ordinary one.
func (a *Admin) Promote(ctx context.Context, name string, admin bool) error {
	account, err := a.Account(ctx, name)
	if err != nil {
		return err
	}
	return a.Ledger.SetAdmin(ctx, account.ID, admin)
}

// Rename gives an account and its lines another name. Its results and secrets stay.
func (a *Admin) Rename(ctx context.Context, name, to string) error {
	c, account, err := a.changeableAccount(ctx, name)
	if err != nil {
		return err
	}
	renamed, err := newAccount(c, to)
	if err != nil {
		return err
	}
	renamed.ID = account.ID
	return a.apply(ctx, a.Ledger.RenameAccount(ctx, renamed))
}

// Remove deletes an account with its code, disqualifies its lines and frees its name.
func (a *Admin) Remove(ctx context.Context, name string) error {
	_, account, err := a.changeableAccount(ctx, name)
	if err != nil {
		return err
	} else if account.Admin {
		return refusal.New(http.StatusConflict, "Demote it first.", "%s is an admin", account.Name)
	}
	return a.apply(ctx, a.Ledger.RemoveAccount(ctx, account.ID))
}

// changeableAccount refuses once the playoff has started, since its bracket holds names.
func (a *Admin) changeableAccount(ctx context.Context, name string) (c leaderboard.Contest, account leaderboard.Account, err error) {
	p, err := a.playoff(ctx)
	if err != nil {
		return c, account, err
	} else if p.State != "" && p.State != leaderboard.PlayoffFailed {
		return c, account, refusal.New(http.StatusConflict, "A bot can still be disqualified.", "Accounts cannot be renamed or removed once the playoff has started")
	}
	account, err = a.Account(ctx, name)
	return p.contest, account, err
}

// register stores the contest. In a new one it makes the first admin, and returns their link.
func (a *Admin) register(ctx context.Context, c leaderboard.Contest) (link string, err error) {
	if err := a.Ledger.OpenContest(ctx, c); err != nil {
		return "", err
	}
	if accounts, err := a.Ledger.Accounts(ctx); err != nil || len(accounts) > 0 {
		return "", err
	}
	admin := []leaderboard.Account{{Name: firstAdmin, Folded: firstAdmin, Admin: true}}
	if _, err := a.Ledger.AddAccounts(ctx, admin, "", MaxAccounts); err != nil {
		return "", err
	}
	links, err := a.links(ctx, admin[0], 1)
	if err != nil {
		return "", err
	}
	return links[0].Secret, nil
}
