package room_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/botarena/botarena/internal/socket"
	"github.com/botarena/botarena/internal/testenv"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/runner/room"
	"github.com/botarena/botarena/runner/room/wire"
)

func TestQuickPlayStartsEveryGameInBothEncodings(t *testing.T) {
	s := newSite(t, room.Options{})
	for _, game := range []string{"tron", "snake", "brawl"} {
		for _, encoding := range []rules.Encoding{rules.JSON, rules.Proto} {
			v := s.joinIn(encoding, s.create(wire.Create{Game: game, Quick: true}), wire.Request{Name: "Ada"})
			action := []byte("{}")
			if encoding == rules.Proto {
				action = nil
			}
			first := v.next(wire.TypeFrame)
			if v.start.Game != game || v.start.Seat != 0 || len(first.View) == 0 || len(first.Acks) != 2 {
				t.Fatalf("%s began with %+v and %+v", game, v.start, first)
			}
			if seats := v.room.Room.Seats; !v.room.Host || seats[0].Name != "Ada" || seats[1].Name != "greedy" {
				t.Errorf("%s: the room is %+v", game, v.room)
			}
			v.until("an input to be played", func(m wire.Message) bool {
				v.send(wire.Request{Seq: 7, Tick: forever, Action: action})
				return m.Type == wire.TypeFrame && m.Acks[0] == 7
			})
			_ = v.conn.Close()
		}
	}
}

func TestARoundHasResults(t *testing.T) {
	s := newSite(t, room.Options{Timing: room.Timing{Pause: time.Hour}})
	v := s.join(s.create(wire.Create{Game: "short", Seats: 4}), "Ada")
	v.refused(wire.Request{Type: wire.TypeBegin}, "needs 2 players")
	v.refused(wire.Request{Type: wire.TypeAddBot, Bot: "three"}, "dice, one, two")
	v.refused(wire.Request{Type: wire.TypeRemoveBot, Seat: 0}, "no bot")
	v.refused(wire.Request{Type: wire.TypeRemoveBot, Seat: 99}, "no bot")
	v.send(wire.Request{Type: wire.TypeAddBot, Bot: "one"})
	v.send(wire.Request{Type: wire.TypeAddBot, Bot: "one"})
	v.send(wire.Request{Type: wire.TypeRemoveBot, Seat: 1})
	v.send(wire.Request{Type: wire.TypeAddBot, Bot: "two"})
	v.send(wire.Request{Type: wire.TypeBegin})
	if end := v.next("end"); !slices.Equal(end.Ranks, []int{3, 1, 2}) {
		t.Errorf("the ranks are %v", end.Ranks)
	}
	info := v.phase(wire.PhaseResults)
	want := []wire.Result{{Name: "two", Seat: 1, Rank: 1, Score: 10}, {Name: "one 2", Seat: 2, Rank: 2, Score: 5}, {Name: "Ada", Rank: 3}}
	if !slices.Equal(info.Results, want) || info.RoundMS != 50 || info.Seats[1].Wins != 1 || info.LeftMS == 0 {
		t.Errorf("after a round the room is %+v", info)
	}
}

func TestRoundsRepeat(t *testing.T) {
	s := newSite(t, room.Options{Timing: room.Timing{Pause: time.Millisecond}})
	id := s.create(wire.Create{Game: "sudden"})
	v := s.join(id, "Ada")
	s.join(id, "Bob")
	v.phase(wire.PhasePlaying)
	v.add(1, 1)
	if again := v.until("another round", func(m wire.Message) bool { return m.Type == "start" && m.Match != "round 1" }); again.Match != "round 2" {
		t.Errorf("then came %+v", again)
	}
}

func TestSeatsCloseUpWhenARoundStarts(t *testing.T) {
	s := newSite(t, room.Options{})
	id := s.create(wire.Create{Game: "long", Seats: 4})
	ada, bob, cy := s.join(id, "Ada"), s.join(id, "Bob"), s.join(id, "Cy")
	bob.refused(wire.Request{Type: wire.TypeBegin}, "only the host")
	bob.send(wire.Request{Type: wire.TypeStand})
	ada.await("Bob to stand", func(m wire.Message) bool { return m.Room.Watchers == 1 })
	ada.send(wire.Request{Type: wire.TypeBegin})
	if start := cy.next("start"); start.Seat != 1 || start.Players != 2 || cy.room.You != 1 {
		t.Errorf("Cy got %+v in %+v", start, cy.room)
	}

	bob.send(wire.Request{Type: wire.TypeSit})
	bob.await("a seat", func(m wire.Message) bool { return m.You == 2 })
	bob.add(9, 1)
	cy.add(5, 1)
	if frame := bob.acked(1, 5); bob.start.Seat != wire.NoSeat || frame.Acks[0] != 0 {
		t.Errorf("Bob's seat is for the next round, but he got %+v and %+v", bob.start, frame)
	}
}

func TestASeatIsKeptForItsKeyAndThenGoesToTheNextInLine(t *testing.T) {
	s := newSite(t, room.Options{})
	id := s.create(wire.Create{Game: "party"})
	ada, bob := s.join(id, "Ada"), s.join(id, "Bob")
	cy := s.joinIn(rules.JSON, id, wire.Request{Name: "Ada"})
	if cy.room.You != wire.NoSeat || !cy.room.Queued {
		t.Fatalf("a third, with the first one's name, got %+v", cy.room)
	}
	ada.add(40, 1)
	ada.acked(0, 40)
	_ = ada.conn.Close()
	bob.await("Ada to be away", func(m wire.Message) bool { return m.Room.Seats[0].Away })

	ada = s.join(id, "Ada")
	if frame := ada.next(wire.TypeFrame); ada.start.Seat != 0 || !ada.room.Host || frame.Tick == 0 {
		t.Fatalf("Ada came back to %+v and %+v", ada.room, frame)
	}
	again := s.join(id, "Ada")
	ada.closed(wire.CloseReplaced, "another window")
	s.joinIn(rules.JSON, id, wire.Request{Key: "key of Ada", Watch: true})
	again.add(1, 1)
	again.acked(0, 1)

	bob.send(wire.Request{Type: wire.TypeStand})
	cy.until("Bob's seat", func(m wire.Message) bool { return m.Type == "start" && m.Seat == 1 })
	cy.add(3, 1)
	cy.acked(1, 3)
	if name := cy.await("a seat", func(m wire.Message) bool { return m.You == 1 && !m.Queued }).Seats[1].Name; name != "Ada 2" {
		t.Errorf("the second Ada is called %q", name)
	}
}

func TestOneWhoStaysAwayLosesTheSeatAndAnEmptyRoomCloses(t *testing.T) {
	t.Parallel()
	var s *site
	var id string
	var ada *visitor
	// A new room is empty too, and must last until the first visitor is in it.
	testenv.WithSomeLimit(t, func(limit time.Duration) error {
		s = startSite(t, room.Options{Timing: room.Timing{Away: time.Millisecond, Empty: limit}, MaxRooms: 1})
		id = s.create(wire.Create{Game: "long"})
		conn, err := socket.Dial(t.Context(), s.socketURL(id, "socket"), rules.JSON)
		if err != nil {
			return err
		}
		ada = s.visit(conn, nil)
		_ = conn.Write([]byte(`{"type":"hello","name":"Ada","key":"key"}`))
		testenv.Await(t, "Ada to be seated, or the room to close", func() bool {
			info, open := s.Room(id)
			return !open || info.Seats[0].Name == "Ada"
		})
		if _, open := s.Room(id); !open {
			return errors.New("the room closed before Ada came")
		}
		return nil
	})
	bob := s.join(id, "Bob")
	bob.phase(wire.PhasePlaying)
	_ = ada.conn.Close()
	bob.until("Ada to forfeit", func(m wire.Message) bool { return slices.Contains(m.Events, wire.Event{Kind: "forfeit", By: -1}) })
	info := bob.await("to be host", func(m wire.Message) bool { return m.Host })
	if seat := info.Seats[0]; seat.Kind != wire.SeatEmpty || seat.Name != "Ada" {
		t.Errorf("Ada's seat is %+v", seat)
	}
	_ = bob.conn.Close()
	testenv.Await(t, "the room's place to be free again", func() bool { return s.post(`{"game":"tron"}`, new(any)) == 201 })
	if _, open := s.Room(id); open {
		t.Error("the empty room is still open")
	}
}

func TestHiddenInformationStaysWithItsSeat(t *testing.T) {
	s := newSite(t, room.Options{})
	id := s.create(wire.Create{Game: "secrets"})
	for seat, v := range map[int]*visitor{0: s.join(id, "Ada"), 1: s.join(id, "Bob"), rules.Public: s.watch(id)} {
		v.until("a few ticks", func(m wire.Message) bool {
			if m.Type == wire.TypeFrame && (string(m.View) != fmt.Sprintf(`{"for":%d}`, seat) || len(m.Events) > 0) {
				t.Errorf("seat %d got %s and %v", seat, m.View, m.Events)
			}
			return m.Tick > 2
		})
	}
	binary := s.dial(s.socketURL(id, "socket"), rules.Proto)
	binary.send(wire.Request{Type: wire.TypeHello})
	binary.closed(wire.CloseRefused, "no protobuf form")
}

func TestAConnectedBotPlaysAndCanBeRemoved(t *testing.T) {
	s := newSite(t, room.Options{Timing: room.Timing{Pause: time.Millisecond}})
	id := s.create(wire.Create{Game: "party"})
	ada := s.join(id, "Ada")
	ada.send(wire.Request{Type: wire.TypeBegin})
	ada.phase(wire.PhasePlaying)

	bot := s.dial(s.socketURL(id, "bot?name=Robo"), rules.JSON)
	if start := bot.next("start"); start.Seat != 1 {
		t.Fatalf("the bot got %+v", start)
	}
	bot.send(wire.Request{Type: wire.TypeReady})
	bot.next("turn")
	ada.await("the bot", func(m wire.Message) bool { return m.Room.Seats[1].Name == "Robo" })
	if _, err := socket.Dial(t.Context(), s.socketURL(id, "bot"), rules.JSON); err == nil || !strings.Contains(err.Error(), "no seat is free") {
		t.Errorf("a bot too many got %v", err)
	}
	ada.send(wire.Request{Type: wire.TypeRemoveBot, Seat: 1})
	bot.closed(socket.CloseFinished, "removed")
	ada.until("the bot to leave the game", func(m wire.Message) bool { return len(m.Events) > 0 && m.Events[0].Seat == 1 })
}

func TestAGameThatPanicsStopsOnlyItsRound(t *testing.T) {
	s := newSite(t, room.Options{})
	v := s.join(s.create(wire.Create{Game: "party", Quick: true}), "Ada")
	v.phase(wire.PhasePlaying)
	v.add(1, 13)
	if info := v.phase(wire.PhaseWaiting); !strings.Contains(info.Notice, "unlucky") {
		t.Errorf("the notice is %q", info.Notice)
	}
	v.send(wire.Request{Type: wire.TypeBegin})
	v.phase(wire.PhasePlaying)
}

func TestStoppingTellsEverybodyWhy(t *testing.T) {
	s := newSite(t, room.Options{})
	id := s.create(wire.Create{Game: "party", Seats: 3})
	all := []*visitor{s.join(id, "Ada"), s.watch(id), s.dial(s.socketURL(id, "socket"), rules.JSON), s.dial(s.socketURL(id, "bot"), rules.JSON)}
	all[0].await("the bot", func(m wire.Message) bool { return m.Room.Seats[1].Kind == wire.SeatBot })
	all[0].send(wire.Request{Type: wire.TypeBegin})
	all[3].next("start")
	go s.Stop()
	for _, v := range all {
		v.closed(socket.CloseStopping, "the server is stopping")
	}
}

func TestARoundNeedsEqualTeamsAndAllOfTheWinnersWin(t *testing.T) {
	s := newSite(t, room.Options{})
	v := s.join(s.create(wire.Create{Game: "doubles", Seats: 6}), "Ada")
	v.send(wire.Request{Type: wire.TypeAddBot, Bot: "one"})
	v.send(wire.Request{Type: wire.TypeAddBot, Bot: "two"})
	v.refused(wire.Request{Type: wire.TypeBegin}, "needs 4 players")
	v.send(wire.Request{Type: wire.TypeAddBot, Bot: "one"})
	v.send(wire.Request{Type: wire.TypeBegin})
	info := v.phase(wire.PhaseResults)
	if wins := []int{info.Seats[0].Wins, info.Seats[1].Wins, info.Seats[2].Wins, info.Seats[3].Wins}; info.Teams != 2 || !slices.Equal(wins, []int{1, 0, 1, 0}) {
		t.Errorf("after a round the room is %+v", info)
	}
}
