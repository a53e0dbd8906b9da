package terminal

import (
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"time"

	"github.com/gdamore/tcell/v2"

	"github.com/botarena/botarena/arena/protocol"
	"github.com/botarena/botarena/internal/socket"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/tui"
	"github.com/botarena/botarena/runner/room/wire"
)

const (
	// redrawEvery is how often the screen is drawn when nothing happens, for its clocks.
	redrawEvery = 250 * time.Millisecond
	pingEvery   = time.Second
	// A connection that brings nothing, not even a pong, is shown as stalled after stallSilence, and
	// made anew after maxSilence. That leaves time to come back while the server keeps the seat.
	stallSilence, maxSilence = 2 * time.Second, 5 * time.Second
	// refusalShown is how long the server's refusal of a request stays in sight.
	refusalShown = 5 * time.Second
	keptEvents   = 4
)

var errLeft = errors.New("left the room")

// room is our side of one room.
type room struct {
	*app
	address Address
	watch   bool

	// conn is nil while there is no connection.
	conn                 *socket.Conn
	began, heard, pinged time.Time
	ping                 time.Duration
	seq                  int

	state     wire.Room
	phaseEnds time.Time
	refusal   string
	refusedAt time.Time

	round round
	// shown is the part of the canvas that is on the screen.
	shown image.Rectangle
}

// round is the current or the last round.
type round struct {
	// A round has the game's own view, or else a picture, or else it cannot be drawn.
	game   tui.Game
	board  *pictureBoard
	seat   int
	tick   int
	framed bool
	events []wire.Event
	// In a game of turns, acting are the seats whose turn it is, and deadlines the people's, by seat.
	acting    []int
	deadlines []time.Time
}

// visit shows a room until the person leaves or it closes.
func (a *app) visit(ctx context.Context, address Address, watch bool) (closeReason string, err error) {
	defer a.screen.DisableMouse()
	var info wire.Info
	if err := address.call(ctx, nil, &info); err != nil {
		return "", err
	}
	events, disconnect := connect(address.socket(), a.Patience)
	defer disconnect()
	ticker := time.NewTicker(redrawEvery)
	defer ticker.Stop()

	r := &room{app: a, address: address, watch: watch, began: time.Now(), state: wire.Room{You: wire.NoSeat}}
	for err == nil {
		// A terminal that is slower than the game draws only the newest frame.
		if len(events) == 0 {
			r.draw()
		}
		select {
		case <-ctx.Done():
			err = ctx.Err()
		case event := <-events:
			err = r.receive(event)
		case event := <-a.events:
			err = r.handle(event)
		case now := <-ticker.C:
			r.keepAlive(now)
		}
	}
	// Or the seat would be kept for our return.
	r.send(wire.Request{Type: wire.TypeStand})
	switch code, reason := socket.CloseCode(err); {
	case code == socket.CloseFinished && r.state.Room.Champion != "":
		return reason + "; " + r.state.Room.Champion + " is the champion", nil
	case code == socket.CloseFinished && len(r.state.Room.Results) > 0:
		// The screen goes with the room, before the last result has been read.
		return reason + "; the last match: " + r.outcome(), nil
	case code == socket.CloseFinished || errors.Is(err, errLeft):
		return reason, nil
	case code != 0:
		return "", errors.New(reason)
	}
	return "", err
}

func (r *room) send(request wire.Request) {
	if r.conn != nil && r.conn.Write(rules.JSON.Append(nil, &request)) != nil {
		_ = r.conn.Close()
	}
}

func (r *room) playing() bool {
	return (r.round.game != nil || r.round.board != nil) && r.round.seat != wire.NoSeat && r.underWay()
}

func (r *room) underWay() bool {
	phase := r.state.Room.Phase
	return phase == wire.PhaseCountdown || phase == wire.PhasePlaying
}

func (r *room) act(action any) {
	if action != nil && r.mayAct() {
		r.sendAction(rules.JSON.Append(nil, action))
	}
}

func (r *room) sendAction(action []byte) {
	r.seq++
	if r.state.Room.Turns {
		r.refusal = ""
	}
	r.send(wire.Request{Tick: r.round.tick, Action: action, Seq: r.seq})
}

func (r *room) keepAlive(now time.Time) {
	switch {
	case r.conn == nil:
	case now.Sub(r.heard) > maxSilence:
		_ = r.conn.Close()
	case now.Sub(r.pinged) >= pingEvery:
		r.pinged = now
		r.send(wire.Request{Type: wire.TypePing, Stamp: time.Since(r.began).Microseconds()})
	}
}

func (r *room) receive(event connEvent) error {
	r.heard = time.Now()
	if event.message == nil {
		r.conn = event.conn
		r.send(wire.Request{Type: wire.TypeHello, Name: r.Name, Key: r.secret, Device: r.device, Watch: r.watch})
		return event.final
	}
	var m wire.Message
	if err := rules.JSON.Decode(event.message, &m); err != nil {
		return fmt.Errorf("the server sent an unreadable message: %w", err)
	}
	switch m.Type {
	case wire.TypeRoom:
		r.state = wire.Room{Room: m.Room, You: m.You, Host: m.Host, Queued: m.Queued}
		r.phaseEnds = r.heard.Add(time.Duration(m.Room.LeftMS) * time.Millisecond)
	case protocol.TypeStart:
		r.round = round{seat: m.Seat}
		if open := r.assets(m.Game).Terminal; open != nil {
			r.round.game = open(m.Seat)
		}
		if _, mouse := r.round.game.(tui.Pointer); mouse && m.Seat != wire.NoSeat {
			r.screen.EnableMouse(tcell.MouseDragEvents)
		}
	case wire.TypeFrame:
		return r.frame(&m)
	case wire.TypeClock:
		r.round.setClocks(&m, r.heard)
	case wire.TypePong:
		r.ping = time.Since(r.began) - time.Duration(m.Stamp)*time.Microsecond
	case wire.TypeError:
		r.refusal, r.refusedAt = m.Reason, r.heard
	}
	return nil
}

func (r *room) frame(m *wire.Message) error {
	round := &r.round
	round.tick, round.framed, round.acting, round.deadlines = m.Tick, true, m.Acting, nil
	round.events = append(round.events, m.Events...)
	round.events = round.events[max(0, len(round.events)-keptEvents):]
	if round.game == nil {
		return r.seePicture(m.Picture)
	}
	acked := tui.At(m.Acks, round.seat)
	r.seq = max(r.seq, acked)
	// No ack means that nothing of ours has been played in this round, so nothing long waits.
	action, err := round.game.See(m.View, acked == r.seq || acked == 0)
	if err != nil {
		return fmt.Errorf("the server sent an unreadable view: %w", err)
	}
	r.act(action)
	return nil
}

func (r *room) seePicture(encoded []byte) error {
	if len(encoded) == 0 {
		return nil
	}
	if r.round.board == nil {
		r.round.board = &pictureBoard{cursor: -1}
		if r.round.seat != wire.NoSeat {
			r.screen.EnableMouse(tcell.MouseMotionEvents)
		}
	}
	if err := r.round.board.see(encoded); err != nil {
		return fmt.Errorf("the server sent an unreadable picture: %w", err)
	}
	return nil
}

// choose gives an event to the picture, whose keys come before the room's, and says whether it was taken.
func (r *room) choose(event tcell.Event) (taken bool) {
	var action []byte
	switch event := event.(type) {
	case *tcell.EventMouse:
		action = r.round.board.point(event)
	case *tcell.EventKey:
		action = r.round.board.press(event)
		// The room's keys are off, since the picture may have had them a move ago, and V gives up the match.
		taken = event.Key() == tcell.KeyRune || event.Key() == tcell.KeyEnter
	}
	if action != nil && r.mayAct() {
		r.sendAction(action)
	}
	return taken
}

func (r *room) handle(event tcell.Event) error {
	if r.round.board != nil && r.playing() && r.choose(event) {
		return nil
	}
	if mouse, ok := event.(*tcell.EventMouse); ok {
		if game, ok := r.round.game.(tui.Pointer); ok {
			x, y := mouse.Position()
			r.act(game.Point(r.shown.Min.Add(image.Pt(x, 2*y)), mouse.Buttons()&tcell.ButtonPrimary != 0))
		}
	}
	switch key := r.keyOf(event); {
	case key == keyQuit:
		return errQuit
	case key == keyBack:
		return errLeft
	case r.command(key):
	case r.playing() && r.round.game != nil:
		r.act(r.round.game.Press(key, event.When()))
	}
	return nil
}

// command sends the request that a key stands for, if it stands for one.
func (r *room) command(key rune) bool {
	info := &r.state.Room
	switch {
	case key == keyEnter && info.Kind == wire.KindEntrant:
		r.send(wire.Request{Type: wire.TypeReady})
	case key == keyEnter && r.state.You == wire.NoSeat:
		r.watch = false
		r.send(wire.Request{Type: wire.TypeSit})
	case key == keyEnter:
		r.send(wire.Request{Type: wire.TypeBegin})
	case key == 'v' && info.Kind == wire.KindOpen:
		r.watch = true
		r.send(wire.Request{Type: wire.TypeStand})
	case key >= '1' && key <= '9' && int(key-'1') < len(info.Bots):
		r.send(wire.Request{Type: wire.TypeAddBot, Bot: info.Bots[key-'1']})
	case key == '-':
		for seat, player := range slices.Backward(info.Seats) {
			if player.Kind == wire.SeatBuiltin || player.Kind == wire.SeatBot {
				r.send(wire.Request{Type: wire.TypeRemoveBot, Seat: seat})
				break
			}
		}
	default:
		return false
	}
	return true
}
