package contest

import (
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/botarena/botarena/internal/refusal"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/leaderboard/results"
	"github.com/botarena/botarena/runner/config"
)

const (
	// MaxAccounts leaves the ladder room for the organiser's bots and for people.
	MaxAccounts = 900
	// MaxName is the most characters in an account's name.
	MaxName = 40
	// MaxRosterBytes bounds a roster's file.
	MaxRosterBytes = 4 << 20
	// LinkLife is how long a link can be used.
	LinkLife = 14 * 24 * time.Hour
	// SessionLife is how long a browser stays signed in.
	SessionLife = 30 * 24 * time.Hour

	// JoinPath leads from the site's root to a link's page. The secret follows.
	JoinPath = "contest/join/"
	// BotPath likewise leads to a bot's socket.
	BotPath = "contest/bot/"

	firstAdmin = "admin"
	// inPerson follows an account's name where its owner plays.
	inPerson = " (in person)"
)

func newAccount(c leaderboard.Contest, name string) (leaderboard.Account, error) {
	name = strings.Join(strings.Fields(name), " ")
	account := leaderboard.Account{Name: name, Folded: config.Fold(name)}
	const advice = "Choose another."
	switch err := config.CheckName(name); {
	case utf8.RuneCountInString(name) > MaxName:
		return account, refusal.New(http.StatusBadRequest, advice, "The name %.50q has more than %d characters", name, MaxName)
	case err != nil:
		return account, refusal.New(http.StatusBadRequest, advice, "That name cannot be used: %v", err)
	case strings.IndexAny(name, "=+-@") == 0:
		return account, refusal.New(http.StatusBadRequest, advice, "A spreadsheet would take the name %q for a formula", name)
	case slices.Contains(c.Reserved, account.Folded), strings.HasSuffix(account.Folded, inPerson):
		return account, refusal.New(http.StatusConflict, advice, "The name %q is reserved", name)
	}
	return account, nil
}

// Issued is a secret, for the one time that it is shown.
type Issued struct {
	Name   string `json:"name,omitempty"`
	Secret string `json:"secret"`
}

// signUp makes an account and returns its token. It spends the invitation, unless that is empty.
func (o *Admin) signUp(ctx context.Context, name, invitation string) (leaderboard.Account, string, error) {
	c, err := o.Ledger.Contest(ctx)
	accounts := make([]leaderboard.Account, 1)
	if err == nil {
		accounts[0], err = newAccount(c, name)
	}
	if err != nil {
		return accounts[0], "", err
	}
	tokens, err := o.Ledger.AddAccounts(ctx, accounts, invitation, MaxAccounts)
	if err != nil {
		return accounts[0], "", err
	}
	return accounts[0], tokens[0], nil
}

// Join spends a link. An invitation makes an account of that name, and gives its token;
// any other link ignores the name.
func (o *Admin) Join(ctx context.Context, link, name string) (account leaderboard.Account, token string, err error) {
	credential, err := o.Ledger.Credential(ctx, leaderboard.Link, link)
	if err != nil {
		return account, "", err
	}
	if credential.Account == 0 {
		return o.signUp(ctx, name, link)
	}
	if err := o.Ledger.Spend(ctx, link); err != nil {
		return account, "", err
	}
	account, err = o.Ledger.Account(ctx, credential.Account)
	return account, "", err
}

// Identify returns the account that a token or a session belongs to, or [leaderboard.ErrNotFound].
func (o *Admin) Identify(ctx context.Context, kind, secret string) (leaderboard.Account, error) {
	credential, err := o.Ledger.Credential(ctx, kind, secret)
	if err != nil {
		return leaderboard.Account{}, err
	}
	return o.Ledger.Account(ctx, credential.Account)
}

// Account finds an account by its name, in any letter case.
func (o *Admin) Account(ctx context.Context, name string) (leaderboard.Account, error) {
	return o.Ledger.AccountNamed(ctx, config.Fold(name))
}

// Invite returns links, each of which lets one newcomer sign up.
func (o *Admin) Invite(ctx context.Context, count int) ([]Issued, error) {
	if count < 1 || count > MaxAccounts {
		return nil, refusal.New(http.StatusBadRequest, "Ask for one for each newcomer.", "The number of invitations must be from 1 to %d", MaxAccounts)
	}
	return o.links(ctx, leaderboard.Account{}, count)
}

// Link returns a link that signs an account in once, and ends its earlier one.
func (o *Admin) Link(ctx context.Context, name string) ([]Issued, error) {
	account, err := o.Account(ctx, name)
	if err != nil {
		return nil, err
	}
	return o.links(ctx, account, 1)
}

func (o *Admin) links(ctx context.Context, account leaderboard.Account, count int) (links []Issued, err error) {
	c, err := o.Ledger.Contest(ctx)
	if err != nil {
		return nil, err
	}
	link := leaderboard.Credential{Kind: leaderboard.Link, Account: account.ID, Expires: time.Now().Add(LinkLife)}
	secrets, err := o.Ledger.Issue(ctx, slices.Repeat([]leaderboard.Credential{link}, count)...)
	for _, secret := range secrets {
		links = append(links, Issued{account.Name, c.URL + JoinPath + secret})
	}
	return links, err
}

// Revoke ends an account's token, link, sessions and connected bot, and calls off a match
// that its owner is playing. Its uploaded bot plays on.
func (o *Admin) Revoke(ctx context.Context, name string) error {
	account, err := o.Account(ctx, name)
	if err != nil {
		return err
	}
	return o.enforce(ctx, o.Ledger.Revoke(ctx, account.ID))
}

// Promote makes an account an admin, or with false an ordinary one.
func (o *Admin) Promote(ctx context.Context, name string, admin bool) error {
	account, err := o.Account(ctx, name)
	if err != nil {
		return err
	}
	return o.Ledger.SetAdmin(ctx, account.ID, admin)
}

// ImportRoster makes an account for each team of a CSV file that has none, and returns their
// tokens. A team may be on several rows. If any name is unfit, no account is made.
func (o *Admin) ImportRoster(ctx context.Context, roster io.Reader) (issued []Issued, err error) {
	text, err := readRoster(roster)
	if err != nil {
		return nil, err
	}
	c, err := o.Ledger.Contest(ctx)
	if err != nil {
		return nil, err
	}
	existing, err := o.Ledger.Accounts(ctx)
	if err != nil {
		return nil, err
	}
	known := map[string]bool{}
	for _, account := range existing {
		known[account.Folded] = true
	}
	var accounts []leaderboard.Account
	err = results.ReadColumn(bytes.NewReader(text), rosterTitles(), func(name string) error {
		if !utf8.ValidString(name) {
			return fmt.Errorf(`%q is in an old code page; save the file as "CSV UTF-8"`, name)
		}
		account, err := newAccount(c, name)
		if refused, ok := errors.AsType[*refusal.Error](err); ok {
			return errors.New(refused.Message)
		}
		if !known[account.Folded] {
			accounts, known[account.Folded] = append(accounts, account), true
		}
		if len(known) > MaxAccounts {
			return fmt.Errorf("the contest has room for %d accounts", MaxAccounts)
		}
		return nil
	})
	if err != nil {
		return nil, refusal.New(http.StatusBadRequest, "No account was made.", "The roster cannot be used: %v", err)
	}
	tokens, err := o.Ledger.AddAccounts(ctx, accounts, "", MaxAccounts)
	if err != nil {
		return nil, err
	}
	for i, token := range tokens {
		issued = append(issued, Issued{accounts[i].Name, token})
	}
	return issued, nil
}

// rosterTitles are in order of preference. A surname is never left out, or namesakes would share an account.
func rosterTitles() []string {
	titles := []string{"team", "team name", "full name"}
	for _, first := range []string{"first name", "given name", "forename", "name"} {
		for _, last := range []string{"last name", "surname", "family name"} {
			titles = append(titles, first+" + "+last)
		}
	}
	return append(titles, "name", "student", "student name")
}

func readRoster(roster io.Reader) ([]byte, error) {
	text, err := io.ReadAll(io.LimitReader(roster, MaxRosterBytes+1))
	if len(text) > MaxRosterBytes {
		return nil, RosterTooLarge()
	} else if !bytes.ContainsRune(text, '\n') {
		// Excel's "CSV (Macintosh)" ends its lines so.
		text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
	}
	return text, err
}

// RosterTooLarge returns the refusal of a roster that is over the limit.
func RosterTooLarge() error {
	return refusal.New(http.StatusRequestEntityTooLarge, "Check that it is the right file.", "The roster is larger than %d MiB", MaxRosterBytes>>20)
}

// WriteTokens writes what [Admin.ImportRoster] returns as CSV. No account's name can pass for a formula.
func WriteTokens(w io.Writer, tokens []Issued) error {
	rows := [][]string{{"team", "token"}}
	for _, token := range tokens {
		rows = append(rows, []string{token.Name, token.Secret})
	}
	return csv.NewWriter(w).WriteAll(rows)
}

// register stores the contest. In a new one it makes the first admin, and returns their link.
func (o *Admin) register(ctx context.Context, c leaderboard.Contest) (link string, err error) {
	accounts, err := o.Ledger.Accounts(ctx)
	if err != nil {
		return "", err
	}
	if len(accounts) > 0 {
		return "", o.Ledger.OpenContest(ctx, c)
	}
	if err := o.Ledger.OpenContest(ctx, c); err != nil {
		return "", err
	}
	admin := []leaderboard.Account{{Name: firstAdmin, Folded: firstAdmin, Admin: true}}
	if _, err := o.Ledger.AddAccounts(ctx, admin, "", MaxAccounts); err != nil {
		return "", err
	}
	links, err := o.links(ctx, admin[0], 1)
	if err != nil {
		return "", err
	}
	return links[0].Secret, nil
}
