package room_test

import (
	"path"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/botarena/botarena/internal/testgame"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/runner/config"
	"github.com/botarena/botarena/runner/format"
	"github.com/botarena/botarena/runner/room"
	"github.com/botarena/botarena/runner/room/wire"
)

// turn waits until the visitor's own clock runs.
func (v *visitor) turn() wire.Message {
	v.Helper()
	return v.until("a turn", func(m wire.Message) bool { return m.Type == wire.TypeClock && m.LeftMS[v.start.Seat] > 0 })
}

func (v *visitor) pick(tick, pick int) {
	v.send(wire.Request{Tick: tick, Action: rules.JSON.Append(nil, &testgame.Pick{Pick: pick})})
}

func TestARoomWaitsForAPersonWhoMayTryAgain(t *testing.T) {
	s := newSite(t, room.Options{Timing: room.Timing{Turn: time.Hour}})
	id := s.create(wire.Create{Game: "drop"})
	ada, bob := s.join(id, "Ada"), s.join(id, "Bob")
	if clock := ada.turn(); clock.Tick != 0 || clock.LeftMS[0] < 3_000_000 || clock.LeftMS[1] != 0 || ada.room.Room.Phase != wire.PhasePlaying {
		t.Errorf("the first clock is %v on tick %d, in the phase %s", clock.LeftMS, clock.Tick, ada.room.Room.Phase)
	}
	ada.pick(0, 99)
	if reason := ada.next(wire.TypeError).Reason; !strings.Contains(reason, testgame.FullColumn) {
		t.Errorf("an illegal move was refused with %q", reason)
	}
	// The second is a double click.
	ada.pick(0, 3)
	ada.pick(0, 3)
	bob.pick(bob.turn().Tick, 4)
	ada.turn()

	watcher := s.watch(id)
	frame := watcher.next(wire.TypeFrame)
	if frame.Tick != 2 || !slices.Equal(frame.Acting, []int{0}) || !strings.Contains(string(frame.View), "[[],[],[],[0],[1],[],[]]") {
		t.Errorf("a latecomer sees tick %d, with %v acting: %s", frame.Tick, frame.Acting, frame.View)
	}
	watcher.next(wire.TypeClock)
	ada.send(wire.Request{Type: wire.TypeStand})
	if ranks := bob.next("end").Ranks; !slices.Equal(ranks, []int{2, 1}) {
		t.Errorf("Ada left on her turn, and the ranks are %v", ranks)
	}
}

func TestAPlayerGetsAPictureThatSpectatorsDoNot(t *testing.T) {
	s := newSite(t, room.Options{Timing: room.Timing{Turn: time.Hour}})
	id := s.create(wire.Create{Game: "seats-only"})
	ada, _ := s.join(id, "Ada"), s.join(id, "Bob")
	if frame := ada.next(wire.TypeFrame); len(frame.Picture) == 0 {
		t.Error("the player has no picture")
	}
	if frame := s.watch(id).next(wire.TypeFrame); len(frame.Picture) > 0 {
		t.Errorf("a spectator sees %s", frame.Picture)
	}
}

func TestPeopleWhoNeverMoveAreToldAndForfeit(t *testing.T) {
	s := newSite(t, room.Options{Timing: room.Timing{Turn: time.Millisecond}})
	r := s.run(turnsCup(testgame.Drop, config.Limits{Move: time.Millisecond, Strikes: 2}))
	ada, bob := s.join(path.Base((<-r.invited).URL), "x"), s.join(path.Base((<-r.invited).URL), "x")
	getReady(ada, bob)
	if reason := ada.next(wire.TypeError).Reason; !strings.Contains(reason, "you made no move") {
		t.Errorf("a missed turn was told as %q", reason)
	}
	if ada.phase(wire.PhaseResults).Forfeit+bob.phase(wire.PhaseResults).Forfeit == "" {
		t.Error("nobody was told of a forfeit")
	}
	r.stop()
}

func turnsCup(game rules.Ruleset, limits config.Limits) config.Tournament {
	tournament := cup(2, config.Bot{Name: "Ada", Human: true}, config.Bot{Name: "Bob", Human: true})
	tournament.Game.Rules, tournament.Limits = game, limits
	return tournament
}

func getReady(people ...*visitor) {
	for _, v := range people {
		v.await("the next match", func(m wire.Message) bool { return strings.Contains(m.Room.Notice, "ready") })
		v.send(wire.Request{Type: wire.TypeReady})
	}
}

func TestATournamentGivesPeopleTheirBankAndOnlyTheirOwnCards(t *testing.T) {
	s := newSite(t, room.Options{})
	r := s.run(turnsCup(testgame.Cards, config.Limits{Bank: time.Hour}))
	people := []*visitor{s.join(path.Base((<-r.invited).URL), "x"), s.join(path.Base((<-r.invited).URL), "x")}
	viewer := s.watchLive()
	getReady(people...)
	faces := func(frame wire.Message) int { return strings.Count(string(frame.Picture), `"ink"`) }
	for _, v := range people {
		frame := v.next(wire.TypeFrame)
		mine := v.start.Seat == 0
		if faces(frame) != 5 || mine != (len(frame.Acting) > 0) {
			t.Errorf("seat %d sees %d faces, and %v acting", v.start.Seat, faces(frame), frame.Acting)
		}
	}
	slices.SortFunc(people, func(a, b *visitor) int { return a.start.Seat - b.start.Seat })
	for seat, v := range people {
		// The first clock that each hears of is their own.
		clock := v.next(wire.TypeClock)
		if clock.Tick != seat || clock.LeftMS[seat] <= int(time.Hour.Milliseconds()) || clock.LeftMS[1-seat] != 0 {
			t.Errorf("seat %d sees the clocks %v on tick %d", seat, clock.LeftMS, clock.Tick)
		}
		if seat == 0 {
			watched := viewer.next(wire.TypeFrame)
			if faces(watched) != 0 || len(watched.Picture) == 0 || len(watched.Acting) > 0 {
				t.Errorf("a spectator sees %v acting in %s", watched.Acting, watched.Picture)
			}
			v.pick(0, 0)
		}
	}
	r.stop()
}

func TestAKnockoutsRoomEndsOnItsChampion(t *testing.T) {
	s := newSite(t, room.Options{Timing: room.Timing{Pause: time.Millisecond}})
	tournament := cup(0, config.Bot{Name: "Ada", Human: true}, config.Bot{Builtin: "one"}, config.Bot{Builtin: "two"})
	tournament.Format = format.Config{Kind: "knockout", BestOf: 1}
	r := s.run(tournament)
	ada := s.join(path.Base((<-r.invited).URL), "x")
	viewer := s.watchLive()
	getReady(ada)
	info := viewer.await("the conclusion", func(m wire.Message) bool { return m.Room.Closed != "" })
	// By Elo, a person among bots has no rank.
	unranked := slices.ContainsFunc(info.Standings, func(line wire.Standing) bool { return line.Rank == 0 })
	if info.Champion != "two" || len(info.Standings) != 3 || info.Standings[0].Name != "two" || unranked {
		t.Errorf("the champion is %q, of %+v", info.Champion, info.Standings)
	}
}
