package contest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"unicode/utf8"

	"github.com/botarena/botarena/internal/refusal"
	"github.com/botarena/botarena/internal/table"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/leaderboard/results"
)

// MaxRosterBytes bounds a roster's file.
const MaxRosterBytes = 4 << 20

// Roster is what came of importing a roster.
type Roster struct {
	Tokens []Issued
	// Skipped holds the names that had an account already, and so got no token.
	Skipped []string
}

// ImportRoster makes an account for each team or person of a CSV file that has none. A team
// may be on several rows, but a person may not. If any name is unfit, no account is made.
func (a *Admin) ImportRoster(ctx context.Context, file io.Reader) (roster Roster, err error) {
	text, err := readRoster(file)
	if err != nil {
		return roster, err
	}
	c, err := a.Ledger.Contest(ctx)
	if err != nil {
		return roster, err
	}
	existing, err := a.Ledger.Accounts(ctx)
	if err != nil {
		return roster, err
	}
	taken, listed := map[string]bool{}, map[string]bool{}
	for _, account := range existing {
		taken[account.Folded] = true
	}
	var accounts []leaderboard.Account
	err = results.ReadColumn(bytes.NewReader(text), rosterTitles(), func(title, name string) error {
		account, err := newAccount(c, name)
		refused, unfit := errors.AsType[*refusal.Error](err)
		switch {
		case !utf8.ValidString(name):
			return fmt.Errorf(`%q is in an old code page; save the file as "CSV UTF-8"`, name)
		case unfit:
			return errors.New(refused.Message)
		case listed[account.Folded] && !strings.HasPrefix(title, "team"):
			return fmt.Errorf(`%q is also on an earlier line; tell the two apart, or call the column "Team" if they share an account`, name)
		case listed[account.Folded]:
		case taken[account.Folded]:
			roster.Skipped = append(roster.Skipped, account.Name)
		case len(existing)+len(accounts) >= MaxAccounts:
			return fmt.Errorf("the contest has room for %d accounts", MaxAccounts)
		default:
			accounts = append(accounts, account)
		}
		listed[account.Folded] = true
		return nil
	})
	if err != nil {
		return Roster{}, refusal.New(http.StatusBadRequest, "No account was made.", "The roster cannot be used: %v", err)
	}
	tokens, err := a.Ledger.AddAccounts(ctx, accounts, "", MaxAccounts)
	if err != nil {
		return Roster{}, err
	}
	for i, token := range tokens {
		roster.Tokens = append(roster.Tokens, Issued{accounts[i].Name, token})
	}
	return roster, nil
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

// CSV returns the new tokens as a file.
func (r Roster) CSV() []byte {
	tokens := table.New("team", "token")
	for _, token := range r.Tokens {
		tokens.Add(token.Name, token.Secret)
	}
	var file bytes.Buffer
	_ = tokens.Write(&file, table.CSV) // writing to a buffer cannot fail
	return file.Bytes()
}
