package workers

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"sync"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/arena/replay"
	"github.com/botarena/botarena/internal/store"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/runner"
	"github.com/botarena/botarena/runner/bot"
)

// task is a job that workers can play, on the coordinator's side.
type task struct {
	runner.Job
	order order
	files *fileSet
	// finish reports the job, with a result or as void.
	finish func(arena.Result, error) error
	// canPlayLocally says that the coordinator can play it too.
	canPlayLocally bool
	// failedOn and declinedBy hold workers' IDs, and last from one attempt to the next.
	failedOn, declinedBy []string
}

// fileSet is the blobs that one tournament's workers may ask for.
type fileSet struct {
	// sources holds a store.Fetch for each hash.
	sources sync.Map
	// game and bots are the hashes of their descriptions. They belong to the goroutine that makes tasks.
	game string
	bots map[*bot.Bot]string
}

var errNoSuchFile = errors.New("no bot of the tournament has such a file")

func (s *fileSet) read(ctx context.Context, hash string) ([]byte, error) {
	fetch, ok := s.sources.Load(hash)
	if !ok {
		return nil, errNoSuchFile
	}
	return fetch.(store.Fetch)(ctx, hash)
}

func (s *fileSet) add(data []byte) (hash string) {
	hash = store.Hash(data)
	s.sources.Store(hash, store.Fetch(func(context.Context, string) ([]byte, error) { return data, nil }))
	return hash
}

func (s *fileSet) addGame(game bot.Game) (hash string) {
	v := game.Variant
	d := gameDescription{Game: v.Game, Version: v.Version, Config: string(v.Config), Players: v.Players, Limits: game.Limits}
	for _, v := range game.Variants {
		d.Variants = append(d.Variants, variantDescription{string(v.Config), v.Players})
	}
	if game.Program != nil {
		sent := *game.Program.Options.Version
		for _, hash := range append(sent.Folder.Tree().Blobs(), sent.Folder.Listing) {
			s.sources.Store(hash, store.Fetch(sent.Folder.Blob))
		}
		sent.Folder = sent.Folder.Portable()
		d.Program, d.Timeout = sent.Manifest(), game.Program.Options.Timeout
	}
	data, _ := json.Marshal(d) // cannot fail for strings and numbers
	return s.add(data)
}

// order returns false for a job that only the coordinator can play.
func (s *fileSet) order(next runner.Job) (order, bool) {
	o := order{Setup: next.Setup()}
	game, remote := next.Game()
	if !remote || slices.ContainsFunc(o.Seats, func(seat bot.Seat) bool { return seat.Bot.WhyLocal() != "" }) {
		return o, false
	}
	if s.game == "" {
		s.game = s.addGame(game)
	}
	o.Game = s.game
	for _, seat := range o.Seats {
		if s.bots[seat.Bot] == "" {
			manifest, blobs, fetch := seat.Bot.Export()
			for _, hash := range blobs {
				s.sources.Store(hash, fetch)
			}
			s.bots[seat.Bot] = s.add(manifest)
		}
		o.Bots, o.Online = append(o.Bots, s.bots[seat.Bot]), o.Online || seat.Bot.URL != "" && seat.Bot.Program == nil
	}
	return o, true
}

// verify passes a result only if its inputs, played from our own seed, give its length, ranks,
// scores, checksum and fingerprint.
func (t *task) verify(result *arena.Result) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the game panics on it: %v", cause)
		}
	}()
	game, _ := t.Game()
	match := game.Match(t.order.Setup)
	if result == nil || result.Vacant != 0 || len(result.Records) != match.Variant.Players {
		return errors.New("it does not have a player in each seat")
	}
	for seat := range result.Records {
		if !isPlausible(&result.Records[seat], result.Ticks) {
			return fmt.Errorf("no match could have left the record of seat %d", seat)
		}
	}
	if err := replay.New(match, nil, *result).VerifyByRules(); err != nil {
		return err
	}
	if result.Fingerprint != match.Fingerprint(result) {
		return errors.New("its fingerprint is not that of its moves")
	}
	return nil
}

var colour = regexp.MustCompile(`^(#[0-9a-fA-F]{6})?$`)

// isPlausible checks what cannot be simulated, so far as the ledger and the viewer rely on it.
func isPlausible(record *arena.Record, ticks int) bool {
	within := func(value int) bool { return value >= 0 && value <= ticks+1 }
	// The last of the ledger's faults stands for any.
	kinds := leaderboard.Faults()
	kinds = kinds[:len(kinds)-1]
	return within(record.Moves) && within(record.Misses) && within(len(record.Micros)) && colour.MatchString(record.Colour) &&
		!slices.ContainsFunc(record.Faults, func(f arena.Fault) bool { return !within(f.Tick) || !slices.Contains(kinds, string(f.Kind)) }) &&
		!slices.ContainsFunc(record.Log, func(entry arena.LogEntry) bool { return !within(entry.Tick) })
}
