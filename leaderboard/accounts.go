package leaderboard

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"database/sql"
	"fmt"
	"net/http"
	"time"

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

// The kinds of [Credential].
const (
	// Link is used once: to sign in or, if it has no account, to sign up.
	Link    = "link"
	Token   = "token"
	Session = "session"
	// BotToken lets one submission's bot connect.
	BotToken = "bot"
	// Ticket lets a person's rated match go on.
	Ticket = "ticket"
)

// Credential is what a secret allows. Only the secret's hash is stored.
type Credential struct {
	Kind                string
	Account, Submission int64
	// Expires is zero for never.
	Expires time.Time
	// Proof, if set, is the secret that asks for this one. If it has ended, none is issued.
	Proof string
}

// MaxSessions is how many browsers an account can be signed in to. The oldest makes way.
const MaxSessions = 20

func nameTaken(name string) error {
	return refusal.New(http.StatusConflict, "Choose another.", "The name %q is taken", name)
}

// A secret has 130 random bits, so a quick hash with no salt is enough.
func hashOf(secret string) []byte {
	sum := sha256.Sum256([]byte(secret))
	return sum[:]
}

// issue stores a credential. An account has one of each kind, but several sessions and a token for each bot.
func issue(s *statements, c Credential) (secret string) {
	if kept := map[string]int{Link: 1, Token: 1, Ticket: 1, Session: MaxSessions}[c.Kind]; kept > 0 && c.Account != 0 {
		s.exec(`DELETE FROM credentials WHERE id IN (SELECT id FROM credentials WHERE account = ? AND kind = ? ORDER BY id DESC LIMIT -1 OFFSET ?)`,
			c.Account, c.Kind, kept-1)
	}
	if c.Kind == Token {
		s.exec(`DELETE FROM credentials WHERE account = ? AND kind = ?`, c.Account, Session)
	}
	secret = rand.Text()
	s.exec(`INSERT INTO credentials (hash, kind, account, submission, expires) VALUES (?, ?, ?, ?, ?)`,
		hashOf(secret), c.Kind, c.Account, c.Submission, millis(c.Expires))
	return secret
}

// Issue stores credentials and returns their secrets, which cannot be had again. A link or
// a token ends the account's earlier one, and a token also its sessions.
func (l *Ledger) Issue(ctx context.Context, credentials ...Credential) (secrets []string, err error) {
	err = l.write(ctx, "storing a credential", func(s *statements) error {
		for _, c := range credentials {
			var proven bool
			s.get(`SELECT count(*) FROM credentials WHERE hash = ?`, []any{hashOf(c.Proof)}, &proven)
			if c.Proof != "" && !proven {
				return errNoCredential
			}
			secrets = append(secrets, issue(s, c))
		}
		return nil
	})
	return secrets, err
}

const errNoCredential = notFoundError("the secret is wrong, used, revoked or out of date")

// Credential returns what a secret of some kind allows now, or [ErrNotFound].
func (l *Ledger) Credential(ctx context.Context, kind, secret string) (Credential, error) {
	found, err := list(ctx, l, "a credential", func(rows *sql.Rows, c *Credential) error {
		var expires int64
		err := rows.Scan(&c.Kind, &c.Account, &c.Submission, &expires)
		c.Expires = timeOf(expires)
		return err
	}, `SELECT kind, account, submission, expires FROM credentials WHERE hash = ? AND kind = ? AND (expires = 0 OR expires > ?)`,
		hashOf(secret), kind, time.Now().UnixMilli())
	return only(found, err, errNoCredential)
}

func spend(s *statements, secret string) error {
	spent := s.exec(`DELETE FROM credentials WHERE hash = ?`, hashOf(secret))
	if !spent {
		return errNoCredential
	}
	return nil
}

// Spend ends one secret. Of several who try at once, all but one get [ErrNotFound].
func (l *Ledger) Spend(ctx context.Context, secret string) error {
	return l.write(ctx, "ending a credential", func(s *statements) error { return spend(s, secret) })
}

// Revoke ends every secret of an account, or with 0 every invitation.
func (l *Ledger) Revoke(ctx context.Context, account int64) error {
	return l.revise(ctx, `DELETE FROM credentials WHERE account = ?`, account)
}

// AddAccounts stores all the accounts or none, sets their IDs and returns a token for each.
// It spends the invitation, if one is given. It refuses a name in use, and more than most accounts.
func (l *Ledger) AddAccounts(ctx context.Context, accounts []Account, invitation string, most int) (tokens []string, err error) {
	err = l.write(ctx, "storing accounts", func(s *statements) error {
		for i := range accounts {
			a := &accounts[i]
			added := s.exec(`INSERT OR IGNORE INTO accounts (name, folded, admin) VALUES (?, ?, ?)`, a.Name, a.Folded, a.Admin)
			if !added {
				return nameTaken(a.Name)
			}
			s.get(`SELECT last_insert_rowid()`, nil, &a.ID)
			tokens = append(tokens, issue(s, Credential{Kind: Token, Account: a.ID}))
		}
		var count int
		s.get(`SELECT count(*) FROM accounts`, nil, &count)
		if count > most {
			return refusal.New(http.StatusConflict, "Ask the organiser.", "The contest has room for %d accounts", most)
		}
		if invitation == "" {
			return nil
		}
		return spend(s, invitation)
	})
	return tokens, err
}

func (l *Ledger) accounts(ctx context.Context, clauses string, args ...any) ([]Account, error) {
	return list(ctx, l, "accounts", func(rows *sql.Rows, a *Account) error { return rows.Scan(&a.ID, &a.Name, &a.Folded, &a.Admin) },
		`SELECT id, name, folded, admin FROM accounts `+clauses, args...)
}

// Accounts returns all accounts, by name.
func (l *Ledger) Accounts(ctx context.Context) ([]Account, error) {
	return l.accounts(ctx, `ORDER BY folded`)
}

// Account returns the account with an ID.
func (l *Ledger) Account(ctx context.Context, id int64) (Account, error) {
	found, err := l.accounts(ctx, `WHERE id = ?`, id)
	return only(found, err, notFound("there is no account %d", id))
}

// AccountNamed returns the account with a folded name.
func (l *Ledger) AccountNamed(ctx context.Context, folded string) (Account, error) {
	found, err := l.accounts(ctx, `WHERE folded = ?`, folded)
	return only(found, err, notFound("there is no account %.80q", folded))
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
	return l.write(ctx, "renaming an account", func(s *statements) error {
		if err := renameLines(s, to.ID, to.Name); err != nil {
			return err
		}
		renamed := s.exec(`UPDATE OR IGNORE accounts SET name = ?, folded = ? WHERE id = ?`, to.Name, to.Folded, to.ID)
		if !renamed {
			return nameTaken(to.Name)
		}
		return nil
	})
}

// RemoveAccount deletes an account with its secrets and code. Its lines are disqualified,
// and stay in other bots' matches under a name that says nothing of it.
func (l *Ledger) RemoveAccount(ctx context.Context, account int64) error {
	return l.write(ctx, "removing an account", func(s *statements) error {
		var earlier int
		s.get(`SELECT count(*) FROM rulings WHERE bot LIKE '%' || ?`, []any{Removed}, &earlier)
		name := fmt.Sprint("entrant ", earlier+1, Removed)
		if err := renameLines(s, account, name); err != nil {
			return err
		}
		s.exec(`REPLACE INTO rulings VALUES (?1, ?3), (?1 || ?2, ?3)`, name, InPerson, int(Disqualified))
		s.exec(`DELETE FROM credentials WHERE account = ?`, account)
		s.exec(`UPDATE submissions SET bounded = 1 WHERE account = ?`, account)
		dropCode(s, account, 0, 0)
		s.exec(`DELETE FROM submissions WHERE account = ?`, account)
		s.exec(`DELETE FROM accounts WHERE id = ?`, account)
		return nil
	})
}

// renameLines renames an account's bot and its owner in the contest's ladders. It refuses
// while a version is being checked, and calls off the owner's match, since either would
// be entered under the old name.
func renameLines(s *statements, account int64, to string) error {
	var from string
	var checking, taken bool
	s.get(`SELECT name, EXISTS (SELECT 1 FROM submissions WHERE account = ?1 AND status = ?2) FROM accounts WHERE id = ?1`,
		[]any{account, StatusChecking}, &from, &checking)
	if checking {
		return refusal.New(http.StatusConflict, "Try again in a moment.", "A version of %s is being checked", from)
	}
	s.get(`SELECT count(*) > 0 FROM bots a JOIN bots b USING (version) WHERE a.name = ? AND b.name = ? AND a.id != b.id`, []any{from, to}, &taken)
	if taken {
		return nameTaken(to)
	}
	for _, suffix := range []string{"", InPerson} {
		s.exec(`UPDATE bots SET name = ? WHERE name = ? AND id IN
			(SELECT e.bot FROM contest c JOIN tournaments t USING (name) JOIN entrants e ON e.tournament = t.id)`, to+suffix, from+suffix)
		s.exec(`UPDATE OR REPLACE rulings SET bot = ? WHERE bot = ?`, to+suffix, from+suffix)
	}
	s.exec(`DELETE FROM credentials WHERE account = ? AND kind = ?`, account, Ticket)
	s.exec(`UPDATE contest SET revision = revision + 1`)
	return nil
}
