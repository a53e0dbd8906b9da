package room_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/internal/socket"
	"github.com/botarena/botarena/internal/testenv"
	"github.com/botarena/botarena/internal/testgame"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/runner"
	"github.com/botarena/botarena/runner/config"
	"github.com/botarena/botarena/runner/format"
	"github.com/botarena/botarena/runner/room"
	"github.com/botarena/botarena/runner/room/wire"
)

func cup(matches int, bots ...config.Bot) config.Tournament {
	game := sums("sums", testgame.Config{Ticks: 5}, func(*rules.Spec) {})
	return config.Tournament{Name: "cup", Game: config.Game{Rules: game}, Format: format.Config{Games: matches}, Bots: bots}
}

// running is a tournament on a site.
type running struct {
	invited   chan runner.Invited
	stop      context.CancelFunc
	done      chan struct{}
	standings *leaderboard.Standings
	err       error
}

func (s *site) run(tournament config.Tournament) *running {
	return s.runIn(filepath.Join(s.TempDir(), "db"), tournament)
}

func (s *site) runIn(database string, tournament config.Tournament) *running {
	ctx, stop := context.WithCancel(s.Context())
	r := &running{invited: make(chan runner.Invited, len(tournament.Bots)), stop: stop, done: make(chan struct{})}
	ledger, err := leaderboard.Open(ctx, database)
	if err != nil {
		s.Fatal(err)
	}
	s.Ledger = ledger
	s.Cleanup(func() {
		s.Stop()
		ledger.Close()
	})
	options := runner.Options{Database: database, Host: s.Hub, Cores: 1, Notify: func(event runner.Event) {
		if invited, ok := event.(runner.Invited); ok {
			r.invited <- invited
		}
	}}
	go func() {
		defer close(r.done)
		r.standings, r.err = runner.Run(ctx, tournament, options)
	}()
	s.Cleanup(func() { <-r.done })
	return r
}

func (s *site) watchLive() *visitor {
	testenv.Await(s, "the live room", func() bool { return len(s.Lobby().Rooms) == 1 })
	return s.watch(room.LiveID("cup"))
}

func TestTheLiveRoomShowsInstantMatchesWhole(t *testing.T) {
	s := newSite(t, room.Options{Timing: room.Timing{Pause: 300 * time.Millisecond}})
	slow := rules.BotFunc(func(_ *testgame.View, action *testgame.Action) {
		// Only so that the test does not keep a core busy.
		time.Sleep(time.Millisecond)
		action.Add = 2
	})
	r := s.run(cup(100_000, config.Bot{Builtin: "one"}, config.Bot{Name: "two", Go: slow}))
	v := s.watchLive()
	v.refused(wire.Request{Type: wire.TypeSit}, "no seat")
	for range 2 {
		v.next("start")
		v.until("the last frame", func(m wire.Message) bool { return m.Tick == 5 })
		info := v.phase(wire.PhaseResults)
		if best := info.Results[0]; best.Name != "two" || best.Score != 10 || info.Seats[best.Seat].Name != "two" {
			t.Errorf("the room is %+v", info)
		}
		if info.Tournament != "tournaments/cup@1" {
			t.Errorf("the link is %q", info.Tournament)
		}
	}
	v.await("a replay", func(m wire.Message) bool { return strings.HasPrefix(m.Room.Replay, "tournaments/cup@1/matches/") })
	if s.LiveRoom("cup@1") != room.LiveID("cup") || s.LiveRoom("cup@2") != "" {
		t.Error("LiveRoom does not tell the runs apart")
	}
	r.stop()
	v.closed(socket.CloseStopping, "the tournament was stopped")
}

func TestANewRunTakesOverTheRoomOfTheLast(t *testing.T) {
	s := newSite(t, room.Options{})
	tournament := cup(2, config.Bot{Builtin: "one"}, config.Bot{Builtin: "two"})
	tournament.Game.Options = map[string]any{"ticks": 10_000}
	first, err := tournament.Check()
	if err != nil {
		t.Fatal(err)
	}
	second := *first
	second.Variant = new(*first.Variant)
	if err := s.Open(first); err != nil || s.Open(&second) == nil {
		t.Fatalf("two runs of one name were let in at once, or none: %v", err)
	}
	v := s.watchLive()
	testenv.Await(t, "a match to be tapped", func() bool {
		bot := arena.Inline(testgame.Always(1))
		match := arena.Match{Variant: first.Variant, Players: []arena.Player{bot, bot}, BotSeeds: []uint64{0, 0}}
		done, _ := s.Stage(t.Context(), first, []int{0, 1}, &match)
		result, _ := arena.Run(t.Context(), match)
		done(&result)
		return match.Follow != nil
	})
	s.Close(first, true)
	v.until("the match to go on", func(m wire.Message) bool { return m.Tick > 3 })
	if err := s.Open(&second); err != nil {
		t.Fatal(err)
	}
	v.closed(socket.CloseStopping, "a new run")
}

func TestAViewerJoinsASlowMatchInTheMiddle(t *testing.T) {
	s := newSite(t, room.Options{})
	tournament := cup(2, config.Bot{Builtin: "one"}, config.Bot{Name: "far", Connect: true})
	tournament.Game.Options, tournament.Limits.Move = map[string]any{"ticks": forever}, patience
	r := s.run(tournament)
	defer r.stop()
	bot := s.dial((<-r.invited).URL, rules.JSON)
	bot.next("start")
	bot.send(wire.Request{Type: wire.TypeReady})
	answer := func() { _ = bot.conn.Write(fmt.Appendf(nil, `{"tick":%d,"action":{}}`, bot.next("turn").Tick)) }
	for range 20 {
		answer()
	}
	v := s.watchLive()
	testenv.Await(t, "the match to be tapped", func() bool {
		answer()
		return s.Lobby().Rooms[0].Phase == wire.PhasePlaying
	})
	if first := v.next(wire.TypeFrame); first.Tick < 19 {
		t.Errorf("the viewer was started at tick %d", first.Tick)
	}
}

// purple is a bot that asks for a colour.
type purple struct{ arena.Player }

func (purple) Colour() string { return "#8800ff" }

func TestTheLiveRoomShowsColoursAndOwnsUpToALull(t *testing.T) {
	s := newSite(t, room.Options{Timing: room.Timing{Pause: time.Millisecond}})
	plan, err := new(cup(2, config.Bot{Builtin: "one"}, config.Bot{Builtin: "two"})).Check()
	if err == nil {
		err = s.Open(plan)
	}
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close(plan, false)
	v, bot := s.watchLive(), arena.Inline(testgame.Always(1))
	testenv.Await(t, "a match to be tapped", func() bool {
		match := arena.Match{Variant: plan.Variant, Players: []arena.Player{purple{bot}, bot}, BotSeeds: []uint64{0, 0}}
		done, _ := s.Stage(t.Context(), plan, []int{0, 1}, &match)
		if match.Follow != nil {
			match.Follow(0, nil)
		}
		match.Players[0] = bot
		result, _ := arena.Run(t.Context(), match)
		done(&result)
		return match.Follow != nil
	})
	v.next("start")
	if info := v.phase(wire.PhaseWaiting); info.Seats[0].Colour != "#8800ff" || !strings.Contains(info.Notice, "next match") {
		t.Errorf("the room is %+v", info)
	}
}

func TestAPacedMatchWaitsForItsViewer(t *testing.T) {
	s := newSite(t, room.Options{Paced: true, Timing: room.Timing{Countdown: 100 * time.Millisecond}})
	played := make(chan error)
	go func() {
		_, err := runner.Play(t.Context(), cup(0, config.Bot{Name: "a", Builtin: "one"}, config.Bot{Name: "b", Builtin: "two"}), runner.Options{Host: s.Hub})
		played <- err
	}()
	v := s.watchLive()
	if info := v.phase(wire.PhaseResults); info.Results[0].Name != "b" || info.Replay != "" {
		t.Errorf("the room is %+v", info)
	}
	v.closed(socket.CloseFinished, "over")
	if err := <-played; err != nil {
		t.Fatal(err)
	}
}

func TestPeopleAreWaitedForAndRated(t *testing.T) {
	s := newSite(t, room.Options{Timing: room.Timing{Pause: 10 * time.Millisecond}})
	tournament := cup(2, config.Bot{Name: "Ada", Human: true}, config.Bot{Name: "Bob", Human: true})
	tournament.Game.Rules = endsOn("sums", rules.Acted)
	r := s.run(tournament)
	ada, bob := s.join(path.Base((<-r.invited).URL), "x"), s.join(path.Base((<-r.invited).URL), "x")
	if rooms := s.Lobby().Rooms; len(rooms) != 1 || rooms[0].Kind != wire.KindLive {
		t.Errorf("the lobby shows %+v", rooms)
	}
	for range 2 {
		ada.await("the next match", func(m wire.Message) bool { return strings.Contains(m.Room.Notice, "Ada") })
		ada.send(wire.Request{Type: wire.TypeReady})
		ada.await("a wait for Bob alone", func(m wire.Message) bool { return m.Room.Notice == "Waiting for Bob to be ready." })
		bob.send(wire.Request{Type: wire.TypeReady})
		seat := ada.next("start").Seat
		ada.add(1, 3)
		if ranks := ada.next("end").Ranks; ranks[seat] != 1 || ranks[1-seat] != 2 {
			t.Errorf("Ada, in seat %d, alone moved, and the ranks are %v", seat, ranks)
		}
	}
	bob.closed(socket.CloseFinished, "the tournament is over")
	if <-r.done; r.err != nil {
		t.Fatal(r.err)
	}
	if best, worst := r.standings.Rows[0], r.standings.Rows[1]; best.Name != "Ada" || best.Wins != 2 || worst.Timeouts != 0 {
		t.Errorf("the standings are %+v", r.standings.Rows)
	}
}

func TestAPersonWhoStaysAwayIsToldAndHasNotCrashed(t *testing.T) {
	s := newSite(t, room.Options{Timing: room.Timing{Pause: time.Millisecond}})
	tournament := cup(2, config.Bot{Name: "Ada", Human: true}, config.Bot{Builtin: "one"})
	tournament.Game.Rules, tournament.Limits.Reconnect = endsOn("sums", rules.Left), time.Millisecond
	r := s.run(tournament)
	id := path.Base((<-r.invited).URL)
	for range 2 {
		ada := s.join(id, "x")
		if info := ada.await("the next match", func(m wire.Message) bool { return strings.Contains(m.Room.Notice, "Ada") }); info.Replay != "" {
			t.Errorf("the replay %s shares its seed with the next match", info.Replay)
		}
		ada.send(wire.Request{Type: wire.TypeReady})
		ada.await("the match", func(m wire.Message) bool { return m.Room.Phase != wire.PhaseWaiting })
		ada.conn.Close()
		testenv.Await(t, "the forfeit", func() bool {
			info, open := s.Room(id)
			return !open || strings.Contains(info.Forfeit, "stayed away") && info.Phase == wire.PhaseWaiting
		})
	}
	if <-r.done; r.err != nil {
		t.Fatal(r.err)
	}
	rows := r.standings.Rows
	if ada := rows[slices.IndexFunc(rows, func(row leaderboard.Row) bool { return row.Person })]; ada.Timeouts != 2 || ada.Crashes+ada.NoShows != 0 {
		t.Errorf("the standings are %+v", r.standings.Rows)
	}
}

func TestAPersonsLinkShowsTheStandingsAfterARestart(t *testing.T) {
	database, tournament := filepath.Join(t.TempDir(), "db"), cup(1, config.Bot{Name: "Ada", Human: true}, config.Bot{Builtin: "one"})
	s := newSite(t, room.Options{})
	r := s.runIn(database, tournament)
	id := path.Base((<-r.invited).URL)
	ada := s.join(id, "x")
	ada.await("the match", func(m wire.Message) bool { return strings.Contains(m.Room.Notice, "Ada") })
	ada.send(wire.Request{Type: wire.TypeReady})
	<-r.done

	s = startSite(t, room.Options{})
	<-s.runIn(database, tournament).done
	response, err := http.Get(s.url + "/api/rooms/" + id)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	var info wire.Info
	if err := json.NewDecoder(response.Body).Decode(&info); err != nil || info.Closed == "" || len(info.Standings) != 2 {
		t.Errorf("the room is %+v, %v", info, err)
	}
}

func TestRoomsEndWithoutLinksToASiteThatCloses(t *testing.T) {
	s := newSite(t, room.Options{EndsWithRun: true, Timing: room.Timing{Pause: time.Millisecond}})
	r := s.run(cup(2, config.Bot{Name: "Ada", Human: true}, config.Bot{Builtin: "one"}))
	ada, viewer := s.join(path.Base((<-r.invited).URL), "x"), s.watchLive()
	for range 2 {
		ada.await("the next match", func(m wire.Message) bool { return strings.Contains(m.Room.Notice, "Ada") })
		ada.send(wire.Request{Type: wire.TypeReady})
		ada.next("end")
	}
	<-r.done
	s.Stop()
	for _, v := range []*visitor{ada, viewer} {
		info := v.await("the conclusion", func(m wire.Message) bool { return m.Room.Closed != "" })
		if len(info.Standings) != 2 || info.Tournament+info.Replay != "" {
			t.Errorf("the room ends as %+v", info)
		}
		v.closed(socket.CloseFinished, "over")
	}
}

func TestABotHasItsOwnLimitAgainstAPerson(t *testing.T) {
	s := newSite(t, room.Options{Timing: room.Timing{Countdown: time.Millisecond}})
	tournament := cup(1, config.Bot{Name: "Ada", Human: true}, config.Bot{Name: "far", Connect: true})
	tournament.Limits.Move = patience
	r := s.run(tournament)
	ada, bot := s.join(path.Base((<-r.invited).URL), "x"), s.dial((<-r.invited).URL, rules.JSON)
	ada.await("the match", func(m wire.Message) bool { return strings.Contains(m.Room.Notice, "Ada") })
	ada.send(wire.Request{Type: wire.TypeReady})
	if told := bot.next("start").MoveMS; told != patience.Milliseconds() {
		t.Errorf("the bot was given %d ms", told)
	}
	bot.send(wire.Request{Type: wire.TypeReady})
	for range 5 {
		tick := bot.next("turn").Tick
		time.Sleep(100 * time.Millisecond) // several of the game's ticks
		_ = bot.conn.Write(fmt.Appendf(nil, `{"tick":%d,"action":{"add":1}}`, tick))
	}
	bot.closed(socket.CloseFinished, "the tournament is over")
	<-r.done
	if r.err != nil {
		t.Fatal(r.err)
	}
	if !slices.ContainsFunc(r.standings.Rows, func(row leaderboard.Row) bool { return row.Name == "far" && row.Wins == 1 && row.Misses == 0 }) {
		t.Errorf("the standings are %+v", r.standings.Rows)
	}
}

func TestAnAbsentPersonIsANoShow(t *testing.T) {
	s := newSite(t, room.Options{})
	plan, err := cup(2, config.Bot{Name: "Ada", Human: true}, config.Bot{Builtin: "one"}).Check()
	if err != nil {
		t.Fatal(err)
	}
	if err := s.Open(plan); err != nil {
		t.Fatal(err)
	}
	defer s.Close(plan, true)
	ada := slices.IndexFunc(plan.Bots, func(bot config.Bot) bool { return bot.Human })
	_, guest, err := s.Invite(runner.Invitation{Plan: plan, Bot: plan.Bots[ada], Token: "token", Wait: time.Millisecond})
	if err != nil {
		t.Fatal(err)
	}
	player, release, reserveErr := guest.Reserve(t.Context())
	defer release()
	match := arena.Match{Variant: plan.Variant, Players: []arena.Player{player, arena.Inline(testgame.Always(1))}, BotSeeds: []uint64{0, 0}}
	done, stageErr := s.Stage(t.Context(), plan, []int{ada, 1 - ada}, &match)
	result, runErr := arena.Run(t.Context(), match)
	if err := errors.Join(reserveErr, stageErr, runErr); err != nil {
		t.Fatal(err)
	}
	done(&result)
	if fault := result.Records[0].Verdict(); fault == nil || fault.Kind != arena.NoShow || result.Standings[0].Rank != 2 {
		t.Errorf("the result is %+v", result)
	}
}
