package contest

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/arena/replay"
	"github.com/botarena/botarena/internal/display"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/runner"
	"github.com/botarena/botarena/runner/bot"
	"github.com/botarena/botarena/runner/config"
	"github.com/botarena/botarena/runner/upload"
)

// plannedMatchTime is longer than a replaced version takes to play the matches that were planned for it.
const plannedMatchTime = 15 * time.Minute

// check builds and tries a version, and enters it if it passes. Its account must be occupied.
// If the contest stops first, the next start checks it again.
func (c *Contest) check(v leaderboard.Submission) {
	artifact, err := c.examine(&v)
	if errors.Is(err, bot.ErrAway) {
		v.Status = leaderboard.StatusWaiting
	} else if err != nil {
		c.report("checking "+v.Bot, err)
		v.Status, v.Verdict = leaderboard.StatusRefused, "The server could not check it, through no fault of the bot's. Tell the organiser, whose log has the cause."
	}
	if v.Status == leaderboard.StatusRefused && v.Artifact != "" {
		c.discard(0, v.Artifact)
		v.Artifact, artifact = "", nil
	}
	c.judging.Lock()
	defer c.judging.Unlock()
	defer c.release(v.Account)
	c.report("judging "+v.Bot, c.Ledger.Judge(c.ctx, &v, artifact))
	dropped, err := c.Ledger.TrimAccount(c.ctx, v.Account, int64(c.Rules.Uploads.Limits.KeptMiB)<<20)
	c.report("deleting old versions of "+v.Bot, err)
	c.discard(plannedMatchTime, dropped...)
	c.restartSettling()
	if v.Kind == bot.KindConnect {
		c.expect(v)
	}
	c.remotesChanged.Store(true)
}

// examine sets a version's status, verdict and log. An error is our own failure.
func (c *Contest) examine(v *leaderboard.Submission) (artifact []byte, err error) {
	v.Status = leaderboard.StatusRefused
	if v.Kind == bot.KindUpload {
		// Only what runs here needs a slot, so that a slow server elsewhere holds up nobody.
		if err := c.checks.Acquire(c.ctx, 1); err != nil {
			return nil, err
		}
		defer c.checks.Release(1)
		artifact, err = c.build(v)
		if artifact == nil {
			return nil, err
		}
	}
	spec, err := c.bot(*v)
	if err != nil {
		return nil, err
	}
	match, err := c.playSingle(c.trialOf(spec))
	if failure, ok := errors.AsType[*bot.StartError](err); ok {
		v.Verdict = "It " + failure.Fault.Reason + "."
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if log := arena.LogText(match.Records[0].Log); log != "" {
		v.Log += "In its trial match it wrote:\n" + display.Printable(log)
	}
	var passed bool
	v.Verdict, passed = judge(match)
	if !passed {
		return nil, nil
	}
	if err := c.syncNames(); err != nil {
		return nil, err
	}
	if refused := c.requireActive(v.Bot); refused != nil {
		v.Verdict = refused.Error()
		return nil, nil
	}
	v.Status, spec.MayBeDown = leaderboard.StatusPlaying, true
	return artifact, c.ladder.Enter(c.ctx, spec)
}

// build returns the packed artifact, or nil if the upload is refused.
func (c *Contest) build(v *leaderboard.Submission) ([]byte, error) {
	data, err := c.Ledger.Upload(c.ctx, v.ID)
	if err != nil {
		return nil, err
	}
	built, err := c.store.Add(c.ctx, upload.Upload{Name: v.Source, Data: data, Language: v.Language, Entry: v.Entry, Library: c.libraries()})
	if err != nil {
		return nil, err
	}
	v.Language, v.Entry, v.Log, v.Artifact = built.Language, built.Entry, built.Log, built.Hash
	if built.Refusal != "" {
		v.Verdict = "It was not built: " + built.Refusal
		return nil, nil
	}
	return c.store.Export(built.Hash)
}

// bot returns a version as the ladder takes it.
func (c *Contest) bot(v leaderboard.Submission) (config.Bot, error) {
	spec := config.Bot{Name: v.Bot, Version: versionLabel(v)}
	switch v.Kind {
	case bot.KindURL:
		spec.URL, spec.PublicOnly = v.Source, !c.Rules.PrivateURLs
	case bot.KindConnect:
		spec.Guest = c.remote(v)
	default:
		loaded, err := c.store.LoadOrInstall(c.ctx, v.Artifact, c.Ledger.Artifact)
		if err != nil {
			return spec, err
		}
		spec.Upload = loaded
	}
	return spec, nil
}

// trialOf seats a bot first, against built-in bots.
func (c *Contest) trialOf(spec config.Bot) config.Tournament {
	spec.Name = "you"
	return c.singleMatch("trial", spec)
}

// filler returns the built-in bot for seats that nobody else takes: "random", if the game has it.
func (c *Contest) filler() string {
	builtins := slices.Sorted(maps.Keys(c.tournament.Game.Rules.Info().Bots))
	return builtins[max(0, slices.Index(builtins, "random"))]
}

// singleMatch gives bots a side each, in order, and the other sides to the filler.
func (c *Contest) singleMatch(name string, bots ...config.Bot) config.Tournament {
	for n := 1; len(bots) < c.Plan.Variant.Sides(); n++ {
		name := fmt.Sprint("opponent ", n)
		if !slices.ContainsFunc(bots, func(spec config.Bot) bool { return config.Fold(spec.Name) == name }) {
			bots = append(bots, config.Bot{Name: name, Builtin: c.filler()})
		}
	}
	return config.Tournament{Name: name, Dir: c.Plan.Dir, Game: c.tournament.Game, Limits: c.tournament.Limits, Bots: bots}
}

// playSingle plays a match that is not stored, by the ladder's version of the game.
func (c *Contest) playSingle(single config.Tournament) (*replay.Replay, error) {
	game, release, err := c.openGame()
	if err != nil {
		return nil, err
	}
	defer release()
	single.Game.Rules = game
	return runner.Play(c.ctx, single, runner.Options{SharedCores: c.options.SharedCores})
}

// judge passes the first side unless one of its seats forfeited or missed most of its moves. It need not win.
func judge(match *replay.Replay) (verdict string, passed bool) {
	verdict = fmt.Sprintf("It played its trial match of %s with no fault.", display.Count(match.Ticks, "tick", "ticks"))
	for seat := 0; seat < len(match.Records); seat += match.Variant.Sides() {
		record := &match.Records[seat]
		switch fault := record.Verdict(); {
		case fault == nil:
		case fault.Forfeit || 2*record.Misses > record.Moves:
			return fmt.Sprintf("It failed its trial match at tick %d: %s", fault.Tick, display.Fault(*fault)), false
		default:
			verdict = fmt.Sprintf("It passed its trial match, but missed %d of %d moves. The first: %s", record.Misses, record.Moves, display.Fault(*fault))
		}
	}
	return verdict, true
}
