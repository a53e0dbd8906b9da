package leaderboard

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"time"
)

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

// MaxSessions is how many browsers an account can be signed in to. A further one signs out the oldest.
const MaxSessions = 20

const errNoCredential = notFoundError("the secret is wrong, used, revoked or out of date")

// hashOf returns what is stored of a secret. That has 130 random bits, so a quick hash with no salt is enough.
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
	err = l.write(ctx, "storing a credential", func(s *statements) {
		for _, c := range credentials {
			if c.Proof != "" {
				s.get(`SELECT id FROM credentials WHERE hash = ?`, []any{hashOf(c.Proof)}, new(int64))
				s.ifNoRow(errNoCredential)
			}
			secrets = append(secrets, issue(s, c))
		}
	})
	if err != nil {
		return nil, err
	}
	return secrets, nil
}

// Credential returns what a secret of some kind allows now, or [ErrNotFound].
func (l *Ledger) Credential(ctx context.Context, kind, secret string) (c Credential, err error) {
	err = l.get(ctx, "a credential", errNoCredential,
		`SELECT kind, account, submission, expires FROM credentials WHERE hash = ? AND kind = ? AND (expires = 0 OR expires > ?)`,
		[]any{hashOf(secret), kind, time.Now().UnixMilli()}, &c.Kind, &c.Account, &c.Submission, (*storedTime)(&c.Expires))
	return c, err
}

func spend(s *statements, secret string) {
	s.get(`DELETE FROM credentials WHERE hash = ? RETURNING id`, []any{hashOf(secret)}, new(int64))
	s.ifNoRow(errNoCredential)
}

// Spend ends one secret. Of several who try at once, all but one get [ErrNotFound].
func (l *Ledger) Spend(ctx context.Context, secret string) error {
	return l.write(ctx, "ending a credential", func(s *statements) { spend(s, secret) })
}

// Revoke ends every secret of an account, or with 0 every invitation.
func (l *Ledger) Revoke(ctx context.Context, account int64) error {
	return l.revise(ctx, `DELETE FROM credentials WHERE account = ?`, account)
}
