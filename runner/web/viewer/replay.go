package viewer

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"sync"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/arena/replay"
	"github.com/botarena/botarena/internal/refusal"
	"github.com/botarena/botarena/internal/web/layout"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/runner"
)

// matchHeading is what the replay page says before its module has run. A page that
// is a file has no links.
type matchHeading struct {
	Title, Name, Game string
	// Tournament is the name of the page at TournamentPath.
	Tournament, TournamentPath string
	Number                     int64
}

func headingOf(match *replay.Replay) matchHeading {
	sides := match.Sides()
	heading := matchHeading{Title: strings.Join(sides, " v "), Name: match.Match, Game: match.Variant.Game}
	if len(sides) > 4 {
		heading.Title = fmt.Sprintf("%s and %d others", strings.Join(sides[:2], ", "), len(sides)-2)
	}
	return heading
}

// storedMatch is a match of the ledger, cut down to what one visitor may see.
type storedMatch struct {
	*replay.Replay
	tournament *leaderboard.Tournament
	number     int64
}

// throttled lets only a few requests work at once. A request gives up its slot when it starts
// to write, so that a slow reader holds nobody up.
func (v *viewer) throttled(serve http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if err := v.preparing.Acquire(r.Context(), 1); err != nil {
			return
		}
		slot := slotWriter{w, sync.OnceFunc(func() { v.preparing.Release(1) })}
		defer slot.release()
		serve(slot, r)
	}
}

func (v *viewer) withMatch(serve func(http.ResponseWriter, *http.Request, *storedMatch) error) http.HandlerFunc {
	return v.throttled(v.Site.Handle(func(w http.ResponseWriter, r *http.Request) error {
		match, err := v.find(r)
		if err != nil {
			return err
		}
		return serve(w, r, match)
	}))
}

type slotWriter struct {
	http.ResponseWriter
	release func()
}

func (t slotWriter) Write(p []byte) (int, error) {
	t.release()
	return t.ResponseWriter.Write(p)
}

// find returns the match that a request names.
func (v *viewer) find(r *http.Request) (*storedMatch, error) {
	// Zero, which is what a bad number gives, is no match's.
	number, _ := strconv.ParseInt(r.PathValue("n"), 10, 64)
	var match leaderboard.Match
	tournament, err := v.Ledger.Tournament(r.Context(), layout.Name(r, "ref"))
	if err == nil {
		match, err = v.Ledger.Match(r.Context(), tournament, number)
	}
	switch {
	case errors.Is(err, leaderboard.ErrNotFound):
		return nil, refusal.New(http.StatusNotFound, "It may not have been played yet. Find matches through the leaderboards.", "There is no such match")
	case err != nil:
		return nil, err
	case match.Void != "":
		return nil, refusal.New(http.StatusNotFound, "It has no result and no replay, and counts for nobody. Pick another from the run's list.", "This match is void")
	case tournament.Settled < match.SeedSharedUntil:
		return nil, refusal.New(http.StatusForbidden,
			fmt.Sprintf("It would give away the seed of a match that is still to be played. Come back once matches 1 to %d have ended.", match.SeedSharedUntil),
			"This replay is not public yet")
	}
	replays, err := runner.NewReplays(tournament, v.Games)
	if err != nil {
		return nil, refusal.New(http.StatusNotImplemented, err.Error(), "This server cannot replay the match")
	}
	played, err := replays.Of(match)
	switch {
	case replay.RefereeOf(tournament.Pool.Config) != "":
		return nil, refusal.New(http.StatusNotFound, "An outside referee played it. `botarena replay show` prints what the referee wrote.", "This match has no replay")
	case errors.Is(err, runner.ErrPruned):
		return nil, refusal.New(http.StatusGone, "It was removed to save room. The result and the ratings still stand.", "This replay was pruned")
	case err != nil:
		return nil, err
	}
	for seat, bot := range played.Bots {
		if v.MayReadLog != nil && !v.MayReadLog(r, tournament, bot) {
			Withhold(&played.Records[seat])
		}
	}
	return &storedMatch{played, tournament, match.Number}, nil
}

// Withhold cuts a record down to what anyone may see. A fault's reason goes too, since it
// may quote the bot or name its address.
func Withhold(record *arena.Record) {
	public := arena.Record{Moves: record.Moves, Misses: record.Misses, Micros: record.Micros, Pruned: record.Pruned, Colour: record.Colour}
	for _, fault := range record.Faults {
		public.Faults = append(public.Faults, arena.Fault{Tick: fault.Tick, Kind: fault.Kind, Forfeit: fault.Forfeit, Reason: "only its author sees the details"})
	}
	*record = public
}

func (v *viewer) replayPage(w http.ResponseWriter, r *http.Request, match *storedMatch) error {
	heading := headingOf(match.Replay)
	heading.Tournament, heading.Number = match.tournament.Name, match.number
	heading.TournamentPath = "tournaments/" + layout.Segment(match.tournament.Ref())
	v.render(w, r, "replay", layout.Page{Title: heading.Title, Section: layout.Leaderboards, Wide: true}, pageData{
		Match: heading, Setup: setup{Game: heading.Game, ReplayURL: fmt.Sprintf("api/%s/matches/%d", heading.TournamentPath, match.number)},
	})
	return nil
}

func (v *viewer) serveReplayData(w http.ResponseWriter, r *http.Request, match *storedMatch) (err error) {
	var file bytes.Buffer
	name := strings.ReplaceAll(match.Match, "/", "-")
	switch format := r.URL.Query().Get("format"); format {
	case "", "json":
		played, err := newReplayData(match.Replay)
		if err != nil {
			return err
		} else if r.URL.Query().Has("first_frames") {
			played.addFirstFrames(match.Replay)
		}
		v.Site.JSON(w, r, http.StatusOK, played)
		return nil
	case "html":
		name, err = name+".html", WriteHTML(&file, match.Replay, v.Drawings[match.Variant.Game])
	case "replay":
		name, err = name+".json", match.Write(&file)
	default:
		err = refusal.New(http.StatusBadRequest, "Use json, html or replay.", "There is no format %.20q", format)
	}
	if err == nil {
		layout.Download(w, name, file.Bytes())
	}
	return err
}
