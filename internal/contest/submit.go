package contest

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"path"
	"strings"
	"time"

	"github.com/botarena/botarena/internal/refusal"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/runner/bot"
	"github.com/botarena/botarena/runner/config"
	"github.com/botarena/botarena/runner/upload"
)

// maxWord bounds a URL, and the names of a file, a language and an entry file.
const maxWord = 500

// Entry is what an author submits: an Upload with data, a URL, or Connect.
type Entry struct {
	upload.Upload
	// URL is that of a Battlesnake server.
	URL string
	// Connect says that the bot stays on its author's machine.
	Connect bool
}

// Receipt is a new version, whose verdict is still to come.
type Receipt struct {
	leaderboard.Submission
	// ConnectURL holds a connecting bot's secret, and cannot be had again.
	ConnectURL string `json:"connect_url,omitempty"`
}

// Submit stores a new version of an account's bot, and starts to check it. It calls read
// only if the account may submit now, so that a refusal need not wait for the data.
func (c *Contest) Submit(ctx context.Context, account leaderboard.Account, read func() (Entry, error)) (Receipt, error) {
	free := c.occupy(account.ID)
	if !free {
		return Receipt{}, refusal.New(http.StatusConflict, "Wait for its verdict.", "Your last version is still being checked")
	}
	receipt, err := c.receive(ctx, account, read)
	if err == nil && receipt.Status == leaderboard.StatusChecking {
		c.startCheck(receipt.Submission)
	} else {
		c.release(account.ID)
	}
	return receipt, err
}

// startCheck takes over an occupied account.
func (c *Contest) startCheck(v leaderboard.Submission) {
	started := c.spawn(func() { c.check(v) })
	if !started {
		c.release(v.Account)
	}
}

func (c *Contest) receive(ctx context.Context, account leaderboard.Account, read func() (Entry, error)) (Receipt, error) {
	if err := c.mayUpload(ctx, account); err != nil {
		return Receipt{}, err
	}
	entry, err := read()
	if err != nil {
		return Receipt{}, err
	}
	v, err := c.describe(entry)
	if err == nil {
		// What arrives after the deadline is late, whenever it began.
		err = c.mayEnter(ctx, account.Name)
	}
	if err != nil {
		return Receipt{}, err
	}
	v.Account = account.ID
	token, err := c.Ledger.Submit(ctx, &v, entry.Data)
	receipt := Receipt{Submission: v}
	if err == nil && v.Kind == bot.KindConnect {
		c.expect(v)
		receipt.ConnectURL = strings.Replace(c.options.URL, "http", "ws", 1) + BotPath + token
	}
	c.remotesChanged.Store(true)
	return receipt, err
}

func (c *Contest) mayUpload(ctx context.Context, account leaderboard.Account) error {
	if err := c.mayEnter(ctx, account.Name); err != nil {
		return err
	}
	most := c.Rules.UploadsPerHour
	latest, err := c.Ledger.Submissions(ctx, account.ID, most)
	if err != nil || len(latest) < most {
		return err
	}
	if wait := time.Hour - time.Since(latest[most-1].Created); wait > 0 {
		return refusal.New(http.StatusTooManyRequests, fmt.Sprintf("Try again in %d min.", wait/time.Minute+1), "You have made the %d submissions that an hour allows", most)
	}
	return nil
}

// TooLarge returns the refusal of an upload that is over the limit.
func (c *Contest) TooLarge() error {
	return refusal.New(http.StatusRequestEntityTooLarge, "Leave out what the bot does not need.", "The upload is larger than %d MiB", c.Rules.Uploads.Limits.UploadMiB)
}

// describe checks what can be checked at once.
func (c *Contest) describe(e Entry) (v leaderboard.Submission, err error) {
	v.Status = leaderboard.StatusChecking
	hasFile, hasURL := len(e.Data) > 0, e.URL != ""
	switch {
	case max(len(e.URL), len(e.Name), len(e.Language), len(e.Entry)) > maxWord:
		err = refusal.New(http.StatusBadRequest, "Shorten it.", "A name or the URL is longer than %d bytes", maxWord)
	case len(e.Data) > c.Rules.Uploads.Limits.UploadMiB<<20:
		err = c.TooLarge()
	case c.Rules.UploadsOnly && (hasURL || e.Connect):
		err = refusal.New(http.StatusForbidden, "Send its code.", "This contest takes only uploaded bots")
	case e.Connect && c.Plan.Variant.TeamSize() > 1:
		err = refusal.New(http.StatusForbidden, "Send its code.", "A bot fills a whole team here, and one that connects can play only one seat")
	case hasFile && !hasURL && !e.Connect:
		v.Kind, v.Language, v.Entry = bot.KindUpload, e.Language, e.Entry
		v.Source = path.Base(strings.ReplaceAll(e.Name, `\`, "/"))
	case hasURL && !hasFile && !e.Connect:
		v.Kind, v.Source = bot.KindURL, e.URL
		_, err = c.trialOf(config.Bot{URL: e.URL}).Check()
		if bad, ok := errors.AsType[*config.Error](err); ok {
			err = refusal.New(http.StatusBadRequest, "Nothing was stored.", "The URL cannot be used: %s", bad.Problems[0].Message)
		}
	case e.Connect && !hasFile && !hasURL:
		v.Kind, v.Status = bot.KindConnect, leaderboard.StatusWaiting
	default:
		err = refusal.New(http.StatusBadRequest, "An empty file is no bot.", "Submit exactly one of a file, a folder, a URL and a bot that connects")
	}
	return v, err
}
