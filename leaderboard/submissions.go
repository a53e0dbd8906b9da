package leaderboard

import (
	"cmp"
	"context"
	"time"
)

// The statuses of a [Submission].
const (
	// StatusWaiting is for a bot that has yet to connect for its trial.
	StatusWaiting  = "waiting"
	StatusChecking = "checking"
	StatusRefused  = "refused"
	StatusPlaying  = "playing"
	StatusReplaced = "replaced"
)

// Submission is one version of an account's bot. It is for that account and admins alone.
type Submission struct {
	ID      int64 `json:"-"`
	Account int64 `json:"-"`
	// Bot is the account's name, filled on reading.
	Bot     string    `json:"bot"`
	Number  int       `json:"version"`
	Created time.Time `json:"created"`
	// Kind is "upload", "url" or "connect", and Source the file's name or the URL.
	Kind     string `json:"kind"`
	Source   string `json:"source,omitempty"`
	Language string `json:"language,omitempty"`
	Entry    string `json:"entry,omitempty"`
	Status   string `json:"status"`
	Verdict  string `json:"verdict,omitempty"`
	// Artifact is the hash of what was built.
	Artifact string `json:"-"`
	// Log is what the build and the trial wrote. Lists leave it out.
	Log string `json:"log,omitempty"`
	// Connectable says that its bot has a token.
	Connectable bool `json:"-"`
	// Kept says that the file that was sent is still stored.
	Kept bool `json:"-"`
}

// Submit stores a new version, with the data of an upload, and sets its ID, Bot, Number and
// Created. One that is waiting gets the token with which to connect.
func (l *Ledger) Submit(ctx context.Context, v *Submission, data []byte) (token string, err error) {
	v.Created = time.UnixMilli(time.Now().UnixMilli())
	err = l.write(ctx, "storing a submission", func(s *statements) {
		s.exec(`UPDATE submissions SET status = ?, verdict = 'It had not connected when a newer version came.' WHERE account = ? AND status = ?`,
			StatusRefused, v.Account, StatusWaiting)
		s.get(`INSERT INTO submissions (account, number, created, kind, source, language, entry, status)
			VALUES (?1, (SELECT count(*) + 1 FROM submissions WHERE account = ?1), ?2, ?3, ?4, ?5, ?6, ?7) RETURNING id, number`,
			[]any{v.Account, millis(v.Created), v.Kind, v.Source, v.Language, v.Entry, v.Status}, &v.ID, &v.Number)
		s.get(`SELECT name FROM accounts WHERE id = ?`, []any{v.Account}, &v.Bot)
		if len(data) > 0 {
			s.exec(`INSERT INTO uploads VALUES (?, ?)`, v.ID, data)
		}
		v.Connectable = v.Status == StatusWaiting
		if v.Connectable {
			token = issue(s, Credential{Kind: BotToken, Account: v.Account, Submission: v.ID})
		}
		endBotTokens(s, v.Account)
	})
	return token, err
}

func endBotTokens(s *statements, account int64) {
	s.exec(`DELETE FROM credentials WHERE account = ?1 AND submission IN (SELECT id FROM submissions WHERE account = ?1 AND status IN (?2, ?3))`,
		account, StatusRefused, StatusReplaced)
}

// Judge stores what became of a submission, and the artifact if there is one. A version
// that plays replaces the one before, and of one that is refused only the verdict is kept.
func (l *Ledger) Judge(ctx context.Context, v *Submission, artifact []byte) error {
	return l.write(ctx, "storing a verdict", func(s *statements) {
		switch v.Status {
		case StatusPlaying:
			s.exec(`UPDATE submissions SET status = ? WHERE account = ? AND status = ?`, StatusReplaced, v.Account, StatusPlaying)
		case StatusRefused:
			s.exec(`DELETE FROM uploads WHERE submission = ?`, v.ID)
		}
		if artifact != nil {
			s.exec(`INSERT OR IGNORE INTO artifacts VALUES (?, ?)`, v.Artifact, artifact)
		}
		s.exec(`UPDATE submissions SET status = ?, verdict = ?, log = ?, language = ?, entry = ?, artifact = ? WHERE id = ?`,
			v.Status, v.Verdict, v.Log, v.Language, v.Entry, v.Artifact, v.ID)
		endBotTokens(s, v.Account)
	})
}

// keptLogs is how many of an account's newest versions keep their logs.
const keptLogs = 100

// TrimAccount deletes the oldest of an account's code until it takes no more than limit
// bytes, as sent and as built. The version that plays and the one before it always stay.
// So does all that was stored before there was a limit, which does not count towards it.
// It returns the hashes of the artifacts that no version has any more.
func (l *Ledger) TrimAccount(ctx context.Context, account, limit int64) (dropped []string, err error) {
	err = l.write(ctx, "deleting old versions", func(s *statements) {
		s.exec(`UPDATE submissions SET log = '' WHERE account = ?1 AND bounded AND log != '' AND status != ?2
			AND number <= (SELECT max(number) FROM submissions WHERE account = ?1) - ?3`, account, StatusPlaying, keptLogs)
		dropped = dropCode(s, account, limit, 2)
	})
	return dropped, err
}

// dropCode keeps an account's newest code up to limit bytes, and at least so many versions.
func dropCode(s *statements, account, limit int64, versions int) (dropped []string) {
	var newestDropped int
	s.get(`SELECT coalesce(max(number), 0) FROM (
			SELECT number, count(*) OVER newer AS versions, sum(length(u.data) + coalesce(length(a.data), 0)) OVER newer AS bytes
			FROM submissions s JOIN uploads u ON u.submission = s.id LEFT JOIN artifacts a ON a.hash = s.artifact
			WHERE account = ? AND bounded WINDOW newer AS (ORDER BY number DESC))
		WHERE versions > ? AND bytes > ?`, []any{account, versions, limit}, &newestDropped)
	const old = `account = ?1 AND bounded AND number <= ?2`
	dropped = collect(s, column[string], `SELECT artifact FROM submissions WHERE artifact != '' AND `+old+`
		EXCEPT SELECT artifact FROM submissions WHERE NOT (`+old+`)`, account, newestDropped)
	s.exec(`DELETE FROM uploads WHERE submission IN (SELECT id FROM submissions WHERE `+old+`)`, account, newestDropped)
	s.exec(`UPDATE submissions SET artifact = '' WHERE artifact != '' AND `+old, account, newestDropped)
	for _, hash := range dropped {
		s.exec(`DELETE FROM artifacts WHERE hash = ?`, hash)
	}
	return dropped
}

func (l *Ledger) submissions(ctx context.Context, withLog bool, clauses string, args ...any) ([]Submission, error) {
	return list(ctx, l, "submissions", func(v *Submission) []any {
		return []any{&v.ID, &v.Account, &v.Bot, &v.Number, (*storedTime)(&v.Created), &v.Kind, &v.Source, &v.Language, &v.Entry,
			&v.Status, &v.Verdict, &v.Artifact, &v.Log, &v.Connectable, &v.Kept}
	}, `SELECT s.id, s.account, a.name, number, created, kind, source, language, entry, status, verdict, artifact, iif(?, log, ''),
			EXISTS (SELECT 1 FROM credentials c WHERE c.account = s.account AND c.submission = s.id),
			EXISTS (SELECT 1 FROM uploads WHERE submission = s.id)
		FROM submissions s JOIN accounts a ON a.id = s.account `+clauses, append([]any{withLog}, args...)...)
}

// Submissions returns an account's latest versions, newest first.
func (l *Ledger) Submissions(ctx context.Context, account int64, most int) ([]Submission, error) {
	return l.submissions(ctx, false, `WHERE s.account = ? ORDER BY number DESC LIMIT ?`, account, most)
}

// LatestSubmissions returns the newest version of each account that has one.
func (l *Ledger) LatestSubmissions(ctx context.Context) ([]Submission, error) {
	return l.submissions(ctx, false, `WHERE (s.account, number) IN (SELECT id, (SELECT max(number) FROM submissions WHERE account = accounts.id) FROM accounts)`)
}

// CurrentSubmissions returns all that are neither refused nor replaced, oldest first.
func (l *Ledger) CurrentSubmissions(ctx context.Context) ([]Submission, error) {
	return l.submissions(ctx, false, `WHERE status NOT IN (?, ?) ORDER BY s.id`, StatusRefused, StatusReplaced)
}

// Submission returns one version of an account's bot, with its log.
func (l *Ledger) Submission(ctx context.Context, account int64, number int) (Submission, error) {
	found, err := l.submissions(ctx, true, `WHERE s.account = ? AND number = ?`, account, number)
	if len(found) == 0 {
		return Submission{}, cmp.Or(err, notFound("there is no version %d", number))
	}
	return found[0], err
}

// Upload returns a submission's file as it was sent.
func (l *Ledger) Upload(ctx context.Context, submission int64) (data []byte, err error) {
	err = l.get(ctx, "an upload", notFound("no file is kept for this version"), `SELECT data FROM uploads WHERE submission = ?`, []any{submission}, &data)
	return data, err
}

// Artifact returns what was built from an upload.
func (l *Ledger) Artifact(ctx context.Context, hash string) (data []byte, err error) {
	err = l.get(ctx, "an artifact", notFound("there is no artifact %.64q", hash), `SELECT data FROM artifacts WHERE hash = ?`, []any{hash}, &data)
	return data, err
}
