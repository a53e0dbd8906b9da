package leaderboard

import (
	"context"
	"fmt"
	"net/http"

	"github.com/botarena/botarena/internal/refusal"
)

// Account is a person or a team in the contest.
type Account struct {
	ID   int64  `json:"-"`
	Name string `json:"name"`
	// Folded is the same for names that a reader would take to be the same.
	Folded string `json:"-"`
	Admin  bool   `json:"admin"`
}

func nameTaken(name string) error {
	return refusal.New(http.StatusConflict, "Choose another.", "The name %q is taken", name)
}

// AddAccounts stores all the accounts or none, sets their IDs and returns a token for each.
// It spends the invitation, if one is given. It refuses a name in use, and more than most accounts.
func (l *Ledger) AddAccounts(ctx context.Context, accounts []Account, invitation string, most int) (tokens []string, err error) {
	err = l.write(ctx, "storing accounts", func(s *statements) {
		for i := range accounts {
			a := &accounts[i]
			s.get(`INSERT OR IGNORE INTO accounts (name, folded, admin) VALUES (?, ?, ?) RETURNING id`, []any{a.Name, a.Folded, a.Admin}, &a.ID)
			s.ifNoRow(nameTaken(a.Name))
			tokens = append(tokens, issue(s, Credential{Kind: Token, Account: a.ID}))
		}
		var count int
		s.get(`SELECT count(*) FROM accounts`, nil, &count)
		if count > most {
			s.fail(refusal.New(http.StatusConflict, "Ask the organiser.", "The contest has room for %d accounts", most))
		}
		if invitation != "" {
			spend(s, invitation)
		}
	})
	return tokens, err
}

const selectAccounts = `SELECT id, name, folded, admin FROM accounts `

func (a *Account) fields() []any { return []any{&a.ID, &a.Name, &a.Folded, &a.Admin} }

// Accounts returns all accounts, by name.
func (l *Ledger) Accounts(ctx context.Context) ([]Account, error) {
	return list(ctx, l, "accounts", (*Account).fields, selectAccounts+`ORDER BY folded`)
}

// Account returns the account with an ID.
func (l *Ledger) Account(ctx context.Context, id int64) (a Account, err error) {
	err = l.get(ctx, "an account", notFound("there is no account %d", id), selectAccounts+`WHERE id = ?`, []any{id}, a.fields()...)
	return a, err
}

// AccountNamed returns the account with a folded name.
func (l *Ledger) AccountNamed(ctx context.Context, folded string) (a Account, err error) {
	err = l.get(ctx, "an account", notFound("there is no account %.80q", folded), selectAccounts+`WHERE folded = ?`, []any{folded}, a.fields()...)
	return a, err
}

// SetAdmin gives or takes an account's rights as an admin.
func (l *Ledger) SetAdmin(ctx context.Context, account int64, admin bool) error {
	return l.revise(ctx, `UPDATE accounts SET admin = ? WHERE id = ?`, admin, account)
}

// InPerson follows an account's name on the line where its owner plays.
const InPerson = " (in person)"

// Removed ends the name that a removed account's lines are given.
const Removed = " (removed)"

// RenameAccount gives the account with to's ID, and its lines in the contest, to's name.
func (l *Ledger) RenameAccount(ctx context.Context, to Account) error {
	return l.write(ctx, "renaming an account", func(s *statements) {
		renameLines(s, to.ID, to.Name)
		renamed := s.exec(`UPDATE OR IGNORE accounts SET name = ?, folded = ? WHERE id = ?`, to.Name, to.Folded, to.ID)
		if !renamed {
			s.fail(nameTaken(to.Name))
		}
	})
}

// RemoveAccount deletes an account with its secrets and code. Its lines are disqualified,
// and stay in other bots' matches under a name that says nothing of it.
func (l *Ledger) RemoveAccount(ctx context.Context, account int64) error {
	return l.write(ctx, "removing an account", func(s *statements) {
		var earlier int
		s.get(`SELECT count(*) FROM rulings WHERE bot LIKE '%' || ?`, []any{Removed}, &earlier)
		name := fmt.Sprint("entrant ", earlier+1, Removed)
		renameLines(s, account, name)
		s.exec(`REPLACE INTO rulings VALUES (?1, ?3), (?1 || ?2, ?3)`, name, InPerson, int(Disqualified))
		s.exec(`DELETE FROM credentials WHERE account = ?`, account)
		s.exec(`UPDATE submissions SET bounded = 1 WHERE account = ?`, account)
		dropCode(s, account, 0, 0)
		s.exec(`DELETE FROM submissions WHERE account = ?`, account)
		s.exec(`DELETE FROM accounts WHERE id = ?`, account)
	})
}

// renameLines renames an account's bot and its owner in the contest's ladders. It refuses
// while a version is being checked, and calls off the owner's match, since either would
// be entered under the old name.
func renameLines(s *statements, account int64, to string) {
	var from string
	var checking, taken bool
	s.get(`SELECT name, EXISTS (SELECT 1 FROM submissions WHERE account = ?1 AND status = ?2) FROM accounts WHERE id = ?1`,
		[]any{account, StatusChecking}, &from, &checking)
	if checking {
		s.fail(refusal.New(http.StatusConflict, "Try again in a moment.", "A version of %s is being checked", from))
	}
	s.get(`SELECT count(*) > 0 FROM bots a JOIN bots b USING (version) WHERE a.name = ? AND b.name = ? AND a.id != b.id`, []any{from, to}, &taken)
	if taken {
		s.fail(nameTaken(to))
	}
	for _, suffix := range []string{"", InPerson} {
		s.exec(`UPDATE bots SET name = ? WHERE name = ? AND id IN
			(SELECT e.bot FROM contest c JOIN tournaments t USING (name) JOIN entrants e ON e.tournament = t.id)`, to+suffix, from+suffix)
		s.exec(`UPDATE OR REPLACE rulings SET bot = ? WHERE bot = ?`, to+suffix, from+suffix)
	}
	s.exec(`DELETE FROM credentials WHERE account = ? AND kind = ?`, account, Ticket)
	s.exec(`UPDATE contest SET revision = revision + 1`)
}
