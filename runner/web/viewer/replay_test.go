package viewer

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/arena/replay"
	"github.com/botarena/botarena/internal/delta"
	"github.com/botarena/botarena/internal/program"
	"github.com/botarena/botarena/internal/testgame"
	"github.com/botarena/botarena/internal/web/layout"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/builtin"
	"github.com/botarena/botarena/rules/tron"
)

// serveCup serves an unfinished tournament. Match 1 is public, 2 is void, and 3 shares its seed with 4, which is yet to be played.
func serveCup(t *testing.T) http.Handler {
	t.Helper()
	ledger := must(leaderboard.Open(t.Context(), filepath.Join(t.TempDir(), "cup.db")))
	t.Cleanup(func() { ledger.Close() })
	played := play(t, tron.Game, rules.Settings{}, "random")
	cup := &leaderboard.Tournament{
		Name: "cup", Planned: 4, Settings: []byte("{}"), Entrants: []leaderboard.Entrant{{Name: "open", Version: "1"}, {Name: "shy", Version: "1"}},
		Pool: leaderboard.Pool{Game: "tron", Version: 1, Config: played.Variant.Config, Players: 2},
	}
	if err := ledger.Create(t.Context(), cup); err != nil {
		t.Fatal(err)
	}
	public := leaderboard.Match{Number: 1, SeedSharedUntil: 1, Seed: int64(played.Seed), Ticks: played.Ticks, Checksum: played.Checksum}
	for seat, entrant := range cup.Entrants {
		played.Records[seat].Log = []arena.LogEntry{{Source: arena.FromStderr, Text: entrant.Name + " thinks"}}
		played.Records[seat].Faults = []arena.Fault{{Kind: arena.Invalid, Reply: entrant.Name + " babbles"}}
		public.Seats = append(public.Seats, leaderboard.Seat{Entrant: seat, Rank: played.Standings[seat].Rank, Score: played.Standings[seat].Score})
	}
	public.Replay, public.Journal = replay.PackInputs(played.Inputs), replay.PackRecords(played.Records)
	void := leaderboard.Match{Number: 2, SeedSharedUntil: 2, Void: "a panic", Seats: []leaderboard.Seat{{Entrant: 0}, {Entrant: 1}}}
	private := public
	private.Number, private.SeedSharedUntil = 3, 4
	recorder := must(ledger.Recorder(t.Context(), cup))
	if err := recorder.Commit(t.Context(), []leaderboard.Match{public, void, private}); err != nil {
		t.Fatal(err)
	}
	mux := http.NewServeMux()
	Register(mux, Options{
		Site: layout.New(), Ledger: ledger, Games: builtin.Games(),
		MayReadLog: func(_ *http.Request, _ *leaderboard.Tournament, bot string) bool { return bot != "shy" },
	})
	return mux
}

func TestWhatAVisitorIsGiven(t *testing.T) {
	site := serveCup(t)
	const api = "/api/tournaments/cup/matches/"
	for _, c := range []struct {
		path       string
		status     int
		has, lacks string
	}{
		{"/tournaments/cup/matches/1", 200, "open v shy", "inputs"},
		{api + "1", 200, "open thinks", "shy thinks"},
		{api + "1", 200, "open babbles", "shy babbles"},
		{api + "1", 200, `"inputs"`, `"frames"`},
		{api + "1?format=html", 200, "open thinks", "shy thinks"},
		{api + "1?format=pdf", 400, "Use json, html or replay", "inputs"},
		{api + "2", 404, "void", "inputs"},
		{"/tournaments/cup/matches/3", 403, "matches 1 to 4", "inputs"},
		{api + "3", 403, "not public yet", "inputs"},
		{api + "3?format=html", 403, "not public yet", "inputs"},
		{api + "3?format=replay", 403, "not public yet", "inputs"},
		{api + "4", 404, "no such match", "inputs"},
		{api + "first", 404, "no such match", "inputs"},
		{"/api/tournaments/vase/matches/1", 404, "no such match", "inputs"},
	} {
		answer := httptest.NewRecorder()
		site.ServeHTTP(answer, httptest.NewRequest(http.MethodGet, c.path, nil))
		if body := answer.Body.String(); answer.Code != c.status || !strings.Contains(body, c.has) || strings.Contains(body, c.lacks) {
			t.Errorf("%s: want %d with %q and without %q, got %d: %.300s", c.path, c.status, c.has, c.lacks, answer.Code, body)
		}
	}

	answer := httptest.NewRecorder()
	site.ServeHTTP(answer, httptest.NewRequest(http.MethodGet, api+"1?format=replay", nil))
	saved := must(replay.Read(answer.Body, builtin.Games()))
	if err := saved.Verify(); err != nil || len(saved.Records[0].Log) != 1 || len(saved.Records[1].Log) != 0 {
		t.Errorf("the saved replay has the error %v and the records %+v", err, saved.Records)
	}
}

func TestAGameThatTheBrowserLacksComesAsFrames(t *testing.T) {
	impostor := *testgame.Game
	impostor.Name = "tron"
	played := must(newReplayData(play(t, &impostor, rules.Settings{}, "two")))
	if len(played.Frames) != played.Ticks+1 || played.Inputs != nil || string(played.Frames[0].Actions[1]) != `{"add":2}` {
		t.Errorf("got the replay %+v", played)
	}

	long := play(t, testgame.Game, rules.Settings{Options: map[string]any{"ticks": 40, "padding": 1 << 20}}, "one")
	if _, err := newReplayData(long); !errors.Is(err, errTooLong) {
		t.Errorf("40 MiB of frames gave the error %v", err)
	}
}

func TestAFrameHasOnlyTheShapesThatItAdds(t *testing.T) {
	const ticks = 3000
	game := must(program.New(func(message []byte, read func([]byte) error) error {
		return read([]byte(map[string]string{
			"describe": fmt.Sprintf(`{"name":"g","max_ticks":%d,"actions":[{}]}`, ticks),
			"new":      `{"state":{},"acting":[0],"picture":{"width":1,"height":1,"shapes":[{"kind":"cell"}]}}`,
			"step":     `{"state":{},"acting":[0],"draw":[{"kind":"disc"}]}`,
		}[strings.Split(string(message), `"`)[3]]))
	}, "v1"))
	played := must(newReplayData(play(t, game, rules.Settings{}, program.RandomBot)))
	last := played.Frames[ticks]
	if last.KeptShapes != ticks || len(last.Picture.Shapes) != 1 || len(played.final.Picture.Shapes) != ticks+1 {
		t.Errorf("the last frame keeps %d shapes, and adds %d", last.KeptShapes, len(last.Picture.Shapes))
	}
}

func TestAShortMatchIsSentWholeAsItsFirstFrames(t *testing.T) {
	match := play(t, tron.Game, rules.Settings{}, "greedy")
	played := must(newReplayData(match))
	played.addFirstFrames(match)
	if len(played.FirstFrames) != match.Ticks+1 {
		t.Fatalf("%d frames for %d ticks", len(played.FirstFrames), match.Ticks)
	}
	var decoder delta.Decoder
	p := match.Play()
	for tick, message := range played.FirstFrames {
		if err := p.Seek(tick); err != nil {
			t.Fatal(err)
		}
		want := rules.JSON.Append(nil, new(must(p.Frame(len(match.Bots)))))
		if got := must(decoder.Decode(message)); string(got) != string(want) {
			t.Fatalf("got %s, want %s", got, want)
		}
	}
}
