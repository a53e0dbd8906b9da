package room_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/botarena/botarena/rules/tron"
	"github.com/botarena/botarena/runner/config"
	"github.com/botarena/botarena/runner/room"
	"github.com/botarena/botarena/runner/room/wire"
)

func TestAVisitorPlaysOnFromAStoredMatch(t *testing.T) {
	s := newSite(t, room.Options{})
	tournament := cup(2, config.Bot{Builtin: "strong"}, config.Bot{Name: "other", Builtin: "greedy"})
	tournament.Game = config.Game{Rules: tron.Game, Options: map[string]any{"width": 15, "height": 15, "obstacles": 5, "max_ticks": 30}}
	tournament.Seed = new(int64(1))
	<-s.run(tournament).done

	visitor := s.join(s.create(wire.Create{From: &wire.Position{Match: "cup@1/1", Tick: 5, Seat: 1}}), "ada")
	if frame := visitor.next(wire.TypeFrame); frame.Tick != 5 || !strings.Contains(string(frame.View), `"width":15`) {
		t.Errorf("the first frame is of tick %d: %s", frame.Tick, frame.View)
	}
	if info := visitor.phase(wire.PhasePlaying); !info.Private || info.Seats[0].Kind != wire.SeatBuiltin || info.Seats[1].Name != "ada" {
		t.Errorf("%+v", info)
	}
	for _, from := range []string{`"match":"cup@1/3"`, `"match":"cup@1/1","tick":30`, `"match":"cup@1/1","seat":2`, `"match":""`} {
		if status := s.post(`{"from":{`+from+`}}`, new(wire.Problem)); status != http.StatusBadRequest {
			t.Errorf("%s: status %d", from, status)
		}
	}
}
