package contest

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/botarena/botarena/internal/refusal"
	"github.com/botarena/botarena/leaderboard"
)

const (
	// A form's key is in this field, or in this header.
	keyField, keyHeader = "once", "Idempotency-Key"
	// An answer may hold a secret, so it is kept only in memory, and only so long.
	answerLife = 15 * time.Minute
	maxAnswers = 2000
)

// serveOnce acts on a form once, however often it is sent. Each page gives its forms a
// random key. A request with the key and content of an earlier one waits for that, and
// gets its answer. A refused request is not remembered, and one with no key is always acted on.
func (v *visit) serveOnce() error {
	hasFiles := v.route.flags&(takesBot|takesRoster) != 0
	key := v.r.Header.Get(keyHeader)
	if hasFiles && key == "" && v.isAPI() {
		// The route can then refuse before the files are sent.
		return v.serve()
	}
	// The form comes before the sender's rights, or one that is held back would outlast them.
	read := v.readForm
	if hasFiles {
		if err := v.authorise(); err != nil {
			return err
		}
		// Taking turns keeps one account from filling the memory for uploads.
		defer v.sent.lock(fmt.Sprint("account ", v.account.ID))()
		read = v.readParts
	}
	if err := read(); err != nil {
		return err
	}
	key = cmp.Or(key, v.field(keyField))
	if key == "" {
		return v.serve()
	}
	id := v.formID(key)
	defer v.sent.lock(id)()
	// A browser drops the first request of a double click, which must still run to its end.
	ctx := context.WithoutCancel(v.r.Context())
	sent, err := v.contest.Ledger.FormSent(ctx, []byte(id))
	if err != nil {
		return err
	} else if sent {
		return v.repeat(v.sent.answer(id))
	}
	w, answer := v.w, &answer{id: id, header: http.Header{}, status: http.StatusOK, sender: secretOf(v.r)}
	v.w, v.r = answer, v.r.WithContext(ctx)
	err = v.serve()
	v.w = w
	if err != nil {
		return err
	}
	answer.owner, answer.account = cmp.Or(v.issued, answer.sender), v.account
	// Without an account nothing has been done, and a stranger must not be able to fill the memory.
	if answer.status < http.StatusBadRequest && v.account.ID != 0 {
		v.sent.keep(answer)
		if err := v.contest.Ledger.RecordForm(ctx, []byte(id)); err != nil {
			v.site.Log.Error("a form could be acted on twice", "error", err)
		}
	}
	answer.send(w)
	return nil
}

// formID is the same for two requests only if they have one key, address and content.
func (v *visit) formID(key string) string {
	hash := sha256.New()
	fmt.Fprintf(hash, "%q %q %q", key, v.r.URL.Path, v.r.PostForm.Encode())
	for _, file := range v.files {
		fmt.Fprintf(hash, "%q %x", file.name, sha256.Sum256(file.data))
	}
	return string(hash.Sum(nil))
}

// repeat sends an earlier answer again, to the same visitor, while they are still signed in
// with the same rights. So the next person at a shared computer cannot go back to a token.
func (v *visit) repeat(earlier *answer) error {
	if sender := secretOf(v.r); earlier != nil && (sender == earlier.sender || sender == earlier.owner) {
		account, err := earlier.owner.account(v.r.Context(), v.contest)
		if err != nil {
			return err
		} else if account == earlier.account {
			earlier.send(v.w)
			return nil
		}
	}
	return refusal.New(http.StatusConflict, "It was acted on then, and nothing was changed now.", "That form has been sent before")
}

// answer is a response that has been recorded. It is an [http.ResponseWriter].
type answer struct {
	id     string
	header http.Header
	status int
	body   bytes.Buffer
	// sender came with the request, and owner signed the account in after it.
	sender, owner secret
	account       leaderboard.Account
}

func (a *answer) Header() http.Header         { return a.header }
func (a *answer) WriteHeader(status int)      { a.status = status }
func (a *answer) Write(p []byte) (int, error) { return a.body.Write(p) }

func (a *answer) send(w http.ResponseWriter) {
	maps.Copy(w.Header(), a.header.Clone())
	w.WriteHeader(a.status)
	_, _ = w.Write(a.body.Bytes()) // a visitor who has left needs no answer
}

// sentForms holds the latest answers, and the requests that are being acted on.
type sentForms struct {
	mu sync.Mutex
	// answers has the oldest first.
	answers []*answer
	// running holds a channel for each lock that is taken, which is closed to release it.
	running map[string]chan struct{}
}

func (s *sentForms) lock(name string) (unlock func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for s.running[name] != nil {
		released := s.running[name]
		s.mu.Unlock()
		<-released
		s.mu.Lock()
	}
	if s.running == nil {
		s.running = map[string]chan struct{}{}
	}
	s.running[name] = make(chan struct{})
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		close(s.running[name])
		delete(s.running, name)
	}
}

func (s *sentForms) keep(a *answer) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.answers = append(slices.Delete(s.answers, 0, max(0, len(s.answers)+1-maxAnswers)), a)
	id := a.id
	time.AfterFunc(answerLife, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.answers = slices.DeleteFunc(s.answers, func(kept *answer) bool { return kept.id == id })
	})
}

// answer returns nil once the answer has been forgotten.
func (s *sentForms) answer(id string) *answer {
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := slices.IndexFunc(s.answers, func(a *answer) bool { return a.id == id }); i >= 0 {
		return s.answers[i]
	}
	return nil
}
