package viewer

import (
	"bytes"
	"errors"
	"fmt"
	"mime"
	"net/http"
	"strconv"
	"strings"
	"sync"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/arena/replay"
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
		select {
		case v.preparing <- struct{}{}:
			slot := slotWriter{w, sync.OnceFunc(func() { <-v.preparing })}
			defer slot.release()
			serve(slot, r)
		case <-r.Context().Done():
		}
	}
}

type slotWriter struct {
	http.ResponseWriter
	release func()
}

func (t slotWriter) Write(p []byte) (int, error) {
	t.release()
	return t.ResponseWriter.Write(p)
}

// find returns the match that a request names, or else answers the request.
func (v *viewer) find(w http.ResponseWriter, r *http.Request) (found storedMatch, ok bool) {
	// Zero, which is what a bad number gives, is no match's.
	number, _ := strconv.ParseInt(r.PathValue("n"), 10, 64)
	var match leaderboard.Match
	tournament, err := v.Ledger.Tournament(r.Context(), layout.Name(r, "ref"))
	if err == nil {
		match, err = v.Ledger.Match(r.Context(), tournament, number)
	}
	switch {
	case errors.Is(err, leaderboard.ErrNotFound):
		v.Site.Error(w, r, http.StatusNotFound, "There is no such match", "It may not have been played yet. Find matches through the leaderboards.")
	case err != nil:
		v.Site.Fail(w, r, err)
	case match.Void != "":
		v.Site.Error(w, r, http.StatusNotFound, "This match is void", "It has no result and no replay, and counts for nobody. Pick another from the tournament's list.")
	case tournament.Settled < match.SeedSharedUntil:
		v.Site.Error(w, r, http.StatusForbidden, "This replay is not public yet",
			fmt.Sprintf("It would give away the seed of a match that is still to be played. Come back once matches 1 to %d have ended.", match.SeedSharedUntil))
	default:
		return v.unpack(w, r, tournament, match)
	}
	return storedMatch{}, false
}

func (v *viewer) unpack(w http.ResponseWriter, r *http.Request, tournament *leaderboard.Tournament, match leaderboard.Match) (found storedMatch, ok bool) {
	replays, err := runner.NewReplays(tournament, v.Games)
	if err != nil {
		v.Site.Error(w, r, http.StatusNotImplemented, "This server cannot replay the match", err.Error())
		return storedMatch{}, false
	}
	played, err := replays.Of(match)
	switch {
	case replay.RefereeOf(tournament.Pool.Config) != "":
		v.Site.Error(w, r, http.StatusNotFound, "This match has no replay", "An outside referee played it. `botarena replay show` prints what the referee wrote.")
		return storedMatch{}, false
	case errors.Is(err, runner.ErrPruned):
		v.Site.Error(w, r, http.StatusGone, "This replay was pruned", "It was removed to save room. The result and the ratings still stand.")
		return storedMatch{}, false
	case err != nil:
		v.Site.Fail(w, r, err)
		return storedMatch{}, false
	}
	for seat, bot := range played.Bots {
		if v.MayReadLog != nil && !v.MayReadLog(r, tournament, bot) {
			Withhold(&played.Records[seat])
		}
	}
	return storedMatch{played, tournament, match.Number}, true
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

func (v *viewer) replayPage(w http.ResponseWriter, r *http.Request) {
	match, ok := v.find(w, r)
	if !ok {
		return
	}
	heading := headingOf(match.Replay)
	heading.Tournament, heading.Number = match.tournament.Name, match.number
	heading.TournamentPath = "tournaments/" + layout.Segment(match.tournament.Ref())
	v.render(w, r, "replay", layout.Page{Title: heading.Title, Section: layout.Leaderboards, Wide: true}, pageData{
		Match: heading, Setup: setup{Game: heading.Game, ReplayURL: fmt.Sprintf("api/%s/matches/%d", heading.TournamentPath, match.number)},
	})
}

func (v *viewer) serveReplayData(w http.ResponseWriter, r *http.Request) {
	match, ok := v.find(w, r)
	if !ok {
		return
	}
	var file bytes.Buffer
	var err error
	switch format := r.URL.Query().Get("format"); format {
	case "", "json":
		var played *replayData
		played, err = newReplayData(match.Replay)
		if err == nil {
			if r.URL.Query().Has("first_frames") {
				played.addFirstFrames(match.Replay)
			}
			v.Site.JSON(w, r, http.StatusOK, played)
		}
	case "html":
		err = WriteHTML(&file, match.Replay, v.Drawings[match.Variant.Game])
		if err == nil {
			download(w, match.Match+".html", &file)
		}
	case "replay":
		err = match.Write(&file)
		if err == nil {
			download(w, match.Match+".json", &file)
		}
	default:
		v.Site.Error(w, r, http.StatusBadRequest, fmt.Sprintf("There is no format %.20q", format), "Use json, html or replay.")
	}
	if errors.Is(err, errTooLong) {
		v.Site.Error(w, r, http.StatusUnprocessableEntity, "The match is too long to show: "+err.Error(), "Download the replay file, and read it with `botarena replay show`.")
	} else if err != nil {
		v.Site.Fail(w, r, err)
	}
}

func download(w http.ResponseWriter, name string, file *bytes.Buffer) {
	w.Header().Set("Content-Type", "application/octet-stream")
	w.Header().Set("Cache-Control", "no-cache")
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": strings.ReplaceAll(name, "/", "-")}))
	_, _ = file.WriteTo(w) // a visitor who has left needs no answer
}
