// Package contest is a ladder that takes its bots from people with accounts. A [Contest]
// checks what they submit and has it played, and its [Admin] manages accounts and phases.
// The state is in the database, so a contest is resumed by starting it again.
package contest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/botarena/botarena/internal/battlesnake"
	"github.com/botarena/botarena/internal/refusal"
	"github.com/botarena/botarena/internal/socket"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/runner"
	"github.com/botarena/botarena/runner/bot"
	"github.com/botarena/botarena/runner/config"
	"github.com/botarena/botarena/runner/upload"
)

const (
	// syncEvery is how often the database is read for another process's changes, and the clock for the deadline.
	syncEvery = 500 * time.Millisecond
	// maxChecks is how many submissions are built and tried at once.
	maxChecks = 2
	// cacheSuffix follows the database's path to name the folder of built bots, which can be made again from it.
	cacheSuffix = "-bots"
)

// Options say where a contest is played.
type Options struct {
	// Options are the ladder's. People can play only on a Host.
	runner.Options
	// Ledger is the open database, the same that Database names.
	Ledger *leaderboard.Ledger
	// URL is the site's root as others reach it.
	URL string
	// Engine runs WASI modules. Without one they are refused.
	Engine upload.Engine
	// Log is told of our own failures. It defaults to slog's.
	Log *slog.Logger
}

// Contest is a contest that is being served. It is safe for concurrent use.
type Contest struct {
	Admin
	// Rules are the [contest] table, with its defaults.
	Rules config.Contest
	// Plan is the ladder's, with the organiser's own bots.
	Plan *config.Plan
	// AdminLink signs the first admin in. It is empty unless the contest is new.
	AdminLink string

	tournament config.Tournament
	options    Options
	store      *upload.Store
	// ladder is nil if the table was final at the start.
	ladder *runner.Ladder
	gate   socket.Gate
	checks *semaphore.Weighted
	// wake has room for one signal that something has changed.
	wake chan struct{}
	// remotesChanged is set when a remote bot has connected, left or changed since the last sync.
	remotesChanged atomic.Bool
	// settlingSince is when the ladder last started, resumed or took a new version. The time
	// that it has to settle after the deadline is counted from no earlier than that.
	settlingSince atomic.Pointer[time.Time]
	// Languages returns those that this machine can run.
	Languages func() []string
	guide
	ratings ratingsCache
	// practiceSlot lets one practice match be played at a time, so that the ladder keeps its cores.
	practiceSlot *semaphore.Weighted

	ctx     context.Context
	stop    context.CancelCauseFunc
	tasks   sync.WaitGroup
	stopped chan struct{}

	// judging makes one step of storing a verdict and freeing its account, so that whoever
	// has seen the verdict can submit again. It is taken before mu.
	judging sync.Mutex

	mu sync.Mutex
	// busy holds the accounts whose submission is being received or checked.
	busy map[int64]bool
	// remotes are by submission, and ratedMatches and practices by account.
	remotes      map[int64]*remoteBot
	ratedMatches map[int64]ratedMatch
	practices    map[int64]*Practice
	// unused holds the artifacts to remove from the cache, with the time from which no match needs them.
	unused map[string]time.Time
}

// Start starts or resumes the contest that a tournament's Contest describes, until ctx ends.
func Start(ctx context.Context, tournament config.Tournament, options Options) (*Contest, error) {
	plan, err := tournament.Check()
	if err != nil {
		return nil, err
	} else if plan.Contest == nil {
		return nil, fmt.Errorf("%s is no contest; give it a [contest] table", plan.Name)
	}
	// A checked bot includes its fixed partners, and leaves the rest of the folder out of its copy.
	tournament.Contest, tournament.Bots, tournament.Game = nil, plan.Bots, tournament.Game.WithoutPartners()
	tournament.Game.Rules = plan.Game.Rules
	options.Log, options.Database = cmp.Or(options.Log, slog.Default()), cmp.Or(options.Database, runner.DefaultDatabase)
	if root, err := url.Parse(options.URL); err != nil || root.Host == "" {
		return nil, fmt.Errorf("a contest's links need the site's URL, such as https://example.org/arena/, not %q", options.URL)
	}
	options.URL = strings.TrimSuffix(options.URL, "/") + "/"
	c := &Contest{
		Rules: *plan.Contest, Plan: plan, tournament: tournament, options: options,
		checks: semaphore.NewWeighted(maxChecks), wake: make(chan struct{}, 1), stopped: make(chan struct{}),
		busy: map[int64]bool{}, remotes: map[int64]*remoteBot{}, ratedMatches: map[int64]ratedMatch{},
		practices: map[int64]*Practice{}, practiceSlot: semaphore.NewWeighted(1), unused: map[string]time.Time{},
	}
	c.guide = c.newGuide()
	c.Admin = Admin{Ledger: options.Ledger, changed: c.wakeUp}
	if err := c.checkPlayoff(); err != nil {
		return nil, err
	}
	c.store, err = upload.Open(options.Database+cacheSuffix, c.Rules.Uploads, options.Engine)
	if err != nil {
		return nil, err
	}
	c.store.SweepUnused()
	c.ctx, c.stop = context.WithCancelCause(ctx)
	c.Languages = sync.OnceValue(func() []string { return c.store.Usable(c.ctx) })
	c.restartSettling()
	err = c.open()
	go c.run(err)
	if err != nil {
		return nil, c.Wait()
	}
	return c, nil
}

func (c *Contest) open() error {
	stored := leaderboard.Contest{Name: c.Plan.Name, URL: c.options.URL, Deadline: c.Rules.Deadline}
	// A partner's name is reserved too, since a seat's log is shown to the account of its name.
	house := slices.Clone(c.Plan.Bots)
	for _, bot := range c.Plan.Bots {
		house = append(house, bot.Partners...)
	}
	for _, bot := range house {
		stored.Reserved = append(stored.Reserved, config.Fold(bot.Name))
		if _, err := c.Account(c.ctx, bot.Name); err == nil || config.Fold(bot.Name) == firstAdmin {
			return fmt.Errorf("the bot %s has the name of an account; give it another", bot.Name)
		}
	}
	old, err := c.Ledger.Contest(c.ctx)
	if err == nil && old.Name != stored.Name {
		return fmt.Errorf("%s holds the contest %s; give %s a database of its own with --db", c.options.Database, old.Name, stored.Name)
	} else if err != nil && !errors.Is(err, leaderboard.ErrNotFound) {
		return err
	}
	// A bot that has left the config keeps its line and its logs, which an account of its name would get.
	stored.Reserved = slices.Compact(slices.Sorted(slices.Values(append(stored.Reserved, old.Reserved...))))
	if err := c.reopenForNewDeadline(old); err != nil {
		return err
	}
	current, err := c.Ledger.CurrentSubmissions(c.ctx)
	if err != nil {
		return err
	}
	if status, _ := c.Status(c.ctx); status.Phase != Final || c.options.Fresh {
		err = c.startLadder(current)
	} else {
		err = c.checkUnchanged()
	}
	if err != nil {
		return err
	}
	c.AdminLink, err = c.register(c.ctx, stored)
	if err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, v := range current {
		if v.Status == leaderboard.StatusChecking && c.ladder != nil {
			c.busy[v.Account] = true
			c.tasks.Go(func() { c.check(v) })
		}
	}
	return nil
}

// checkUnchanged refuses other limits or options than the final standings were played under,
// since the pages would show them, and the playoff would be played under them.
func (c *Contest) checkUnchanged() error {
	run, err := c.Ledger.Tournament(c.ctx, c.Plan.Name)
	if err != nil {
		return err
	}
	changes, err := runner.MatchChanges(c.Plan, run)
	if len(changes) > 0 {
		return &runner.ChangedError{Tournament: run, Changes: changes}
	}
	return err
}

// reopenForNewDeadline undoes a final table that only the old deadline brought about, if the
// new one is still to come. A deadline that is removed counts only if it was older than the
// contest, and so a mistake. Once the playoff has started, the table stands.
func (c *Contest) reopenForNewDeadline(old leaderboard.Contest) error {
	if old.Deadline.IsZero() || !old.Closed.IsZero() || hasCome(c.Rules.Deadline) {
		return nil
	}
	p, err := c.playoff(c.ctx)
	if err != nil {
		return err
	}
	corrected := !c.Rules.Deadline.IsZero() || old.Deadline.Before(p.table.Created)
	if !corrected || p.table.Finished.IsZero() || p.State != "" && p.State != leaderboard.PlayoffFailed {
		return nil
	}
	c.options.Log.Info("the deadline has moved, so the contest is open again", "tournament", c.Plan.Name)
	return c.Ledger.ReopenLadder(c.ctx, p.table.ID)
}

func (c *Contest) startLadder(current []leaderboard.Submission) (err error) {
	tournament := c.tournament
	tournament.Bots = slices.Clone(tournament.Bots)
	for _, v := range current {
		if v.Kind == bot.KindConnect {
			c.expect(v)
		}
		if v.Status != leaderboard.StatusPlaying {
			continue
		}
		if bot, err := c.bot(v); err != nil {
			c.options.Log.Error("a bot stays in the standings, but cannot play", "bot", v.Bot, "error", err)
		} else {
			bot.MayBeDown = true
			tournament.Bots = append(tournament.Bots, bot)
		}
	}
	c.ladder, err = runner.StartLadder(c.ctx, tournament, c.options.Options)
	return err
}

func (c *Contest) run(err error) {
	defer close(c.stopped)
	if err == nil && c.ladder != nil {
		err = c.supervise()
		if err == nil {
			c.options.Log.Info("the standings are final", "tournament", c.Plan.Name)
		}
	}
	if err != nil {
		c.stop(err)
	}
	code, reason := socket.EndOfRun(err == nil)
	c.dismiss(c.listRemotes(), code, reason)
	c.supervisePlayoff()
	if c.ladder != nil {
		_ = c.ladder.Wait() // supervise has seen its error, or has an earlier one
	}
	// This takes the lock, after which spawn starts no more tasks.
	c.dismiss(c.listRemotes(), code, reason)
	c.tasks.Wait()
	c.store.Close()
}

// openGame returns the game in the version that the ladder plays. It must be released.
func (c *Contest) openGame() (game rules.Ruleset, release func(), err error) {
	table, err := c.Ledger.Tournament(c.ctx, c.Plan.Name)
	if err != nil {
		return nil, nil, err
	}
	return runner.OpenGame(c.ctx, c.Plan, c.Ledger, table, c.options.Options)
}

// Wait returns why the contest stopped, once it has.
func (c *Contest) Wait() error {
	<-c.stopped
	return context.Cause(c.ctx)
}

// SignUp makes an account without an invitation, if the contest allows it, and returns its token.
func (c *Contest) SignUp(ctx context.Context, name string) (leaderboard.Account, string, error) {
	if !c.Rules.OpenSignUp {
		return leaderboard.Account{}, "", refusal.New(http.StatusForbidden, "Ask the organiser for a link.", "Signing up is by invitation")
	}
	return c.signUp(ctx, name, "")
}

// URL returns the site's root, which ends in a slash.
func (c *Contest) URL() string { return c.options.URL }

// TakesURLs says whether a Battlesnake server can play the contest's game.
func (c *Contest) TakesURLs() bool { return battlesnake.Check(c.Plan.Variant) == nil }
