package room

import (
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/segmentio/encoding/json"
	"golang.org/x/time/rate"

	"github.com/botarena/botarena/arena/protocol"
	"github.com/botarena/botarena/internal/jsonerror"
	"github.com/botarena/botarena/internal/socket"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/runner/room/wire"
)

const (
	// A client may send this many messages a second, of which so many may be commands.
	// Each may be saved up for burstSeconds, so that a stalled line is not punished.
	messageRate, commandRate = 250, 20
	burstSeconds             = 4
	// sendBuffer is what the system may hold for a client. More would only be lag.
	sendBuffer = 16 << 10
	// retryEvery is how often a client that is behind is looked at.
	retryEvery = 50 * time.Millisecond
)

var tooFast = fmt.Sprintf("send at most %d messages a second", messageRate)

// messageLimit holds a connection to messageRate.
type messageLimit struct {
	limiter *rate.Limiter
	// paid is how many more messages have been allowed already.
	paid int
}

func newMessageLimit() messageLimit {
	return messageLimit{limiter: rate.NewLimiter(messageRate, burstSeconds*messageRate)}
}

// allow asks the limiter for ten messages at a time, since each request reads the clock and takes a lock.
func (l *messageLimit) allow() bool {
	const batch = 10
	if l.paid == 0 {
		if !l.limiter.AllowN(time.Now(), batch) {
			return false
		}
		l.paid = batch
	}
	l.paid--
	return true
}

// client is one connection to a room.
type client struct {
	conn     *socket.Conn
	encoding rules.Encoding
	room     *room
	// member is who the client plays as, if it does, and queued says that it waits for a seat.
	member atomic.Pointer[member]
	queued atomic.Bool
	closed atomic.Bool
	// messages belongs to the goroutine that reads.
	messages messageLimit

	mu sync.Mutex
	// sent is what the client has been sent, with seat in its last start.
	sent   snapshot
	seat   int
	frames frameReader
	// behindSince is zero unless a backlog is keeping the client from the newest snapshot.
	behindSince time.Time
	retrying    bool
}

// serve reads from a connection until it ends.
func (r *room) serve(conn *socket.Conn) {
	conn.SetSendBuffer(sendBuffer)
	c := &client{conn: conn, encoding: conn.Encoding(), room: r, messages: newMessageLimit()}
	r.register(c)
	defer r.unregister(c)
	defer c.closed.Store(true)
	commands := rate.NewLimiter(commandRate, burstSeconds*commandRate)

	var request wire.Request
	helloTimer := time.AfterFunc(r.hub.options.Timing.Request, func() { c.shut(wire.CloseRefused, errNoHello.Error()) })
	greeted := c.next(&request) && c.checkHello(&request)
	helloTimer.Stop()
	if greeted {
		// This goroutine lasts, and would keep the larger stack that entering needs.
		var entering sync.WaitGroup
		entering.Go(func() {
			r.controller.enter(c, &request)
			r.admit(c)
		})
		entering.Wait()
		defer r.controller.leave(c)
	}
	for c.next(&request) {
		if err := c.handle(&request, commands); err != nil {
			c.refuse(err.Error())
		}
	}
}

var errNoHello = errors.New(`the first message must be {"type":"hello","name":"…"}`)

func (c *client) checkHello(hello *wire.Request) bool {
	switch {
	case hello.Type != wire.TypeHello:
		c.shut(wire.CloseRefused, errNoHello.Error())
	case c.encoding == rules.Proto && !c.room.proto:
		c.shut(wire.CloseRefused, "this game has no protobuf form; connect with "+protocol.SubprotocolJSON)
	}
	return !c.closed.Load()
}

// next reads a request. Once the client has been shut it only waits for the connection to end.
func (c *client) next(request *wire.Request) bool {
	for {
		message, err := c.conn.Read()
		*request = wire.Request{}
		switch {
		case err != nil:
			return false
		case c.closed.Load():
		case len(message) > wire.MaxRequest:
			c.shut(wire.CloseRefused, fmt.Sprintf("a message may have at most %d KiB", wire.MaxRequest>>10))
		case !c.messages.allow():
			c.shut(wire.CloseRefused, tooFast)
		default:
			err = c.decode(message, request)
			if err == nil {
				return true
			}
			c.refuse(fmt.Sprintf("unreadable message: %.200v", err))
		}
	}
}

// decode may leave the action pointing into the message.
func (c *client) decode(message []byte, request *wire.Request) error {
	if c.encoding == rules.Proto {
		return rules.Proto.Decode(message, request)
	}
	_, err := json.Parse(message, request, json.DontCopyRawMessage)
	return jsonerror.Explain(err)
}

func (c *client) handle(request *wire.Request, commands *rate.Limiter) error {
	switch request.Type {
	case "":
		// An input outside a round is dropped in silence, since one is often on its way as a round ends.
		if m := c.member.Load(); m != nil {
			if person := m.person.Load(); person != nil {
				person.Send(request.Seq, request.Tick, request.Action, c.encoding)
			}
		}
		return nil
	case wire.TypePing:
		c.say(&wire.Pong{Type: wire.TypePong, Stamp: request.Stamp})
		return nil
	}
	if !commands.Allow() {
		return fmt.Errorf("send at most %d commands a second", commandRate)
	}
	return c.room.controller.handle(c, request)
}

func (c *client) refuse(reason string) { c.say(&wire.Error{Type: wire.TypeError, Reason: reason}) }

// say sends a reply, unless the client is not reading what it has.
func (c *client) say(message any) {
	if c.conn.Backlog() < sendBuffer {
		c.send(message)
	}
}

// send cannot overfill the outbox, since catchUp and say send nothing while there is a backlog.
func (c *client) send(message any) {
	buffer := c.room.hub.buffers.Get().(*[]byte)
	defer c.room.hub.buffers.Put(buffer)
	*buffer = c.encoding.Append((*buffer)[:0], message)
	_ = c.conn.Write(*buffer)
}

// shut closes the connection with a reason. Only the first call counts.
func (c *client) shut(code int, reason string) {
	already := c.closed.Swap(true)
	if !already {
		c.conn.Shutdown(code, reason)
	}
}

// setQueued says whether the client waits for a seat, which concerns nobody else.
func (c *client) setQueued(queued bool) {
	was := c.queued.Swap(queued)
	if was != queued {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.sent.status = nil
	}
}

// refresh brings the client up to date.
func (c *client) refresh() { c.catchUp(new(c.room.current())) }

// catchUp sends what the client lacks of a snapshot, unless it has yet to read the last.
func (c *client) catchUp(now *snapshot) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if now.version < c.sent.version || c.closed.Load() {
		return
	}
	if c.conn.Backlog() > 0 {
		c.fallBehind()
		return
	}
	c.sent.version, c.behindSince = now.version, time.Time{}
	me := c.member.Load()
	if now.round == c.sent.round {
		// The last frame and the end come before the results.
		c.sendRound(now, me)
	} else if c.sent.round != nil && c.sent.end == nil {
		c.send(&protocol.End{Type: protocol.TypeEnd, Ranks: []int{}})
	}
	if now.status != c.sent.status {
		c.sent.status = now.status
		c.send(&wire.Room{
			Type: wire.TypeRoom, Room: now.status.now(), You: seatOf(me, now.status.seats),
			Host: me != nil && me == now.status.host, Queued: c.queued.Load(),
		})
	}
	if now.round != c.sent.round {
		c.sendRound(now, me)
	}
}

func (c *client) sendRound(now *snapshot, me *member) {
	if now.round == nil {
		return
	}
	if seat := seatOf(me, now.lineup); now.round != c.sent.round || seat != c.seat && now.end == nil {
		start := now.round.start
		start.Seat, c.seat = seat, seat
		c.sent.round, c.sent.clocks, c.sent.end, c.frames = now.round, nil, nil, frameReader{}
		c.send(&start)
	}
	if now.frame != nil {
		c.sendFrame(now.frame, me)
	}
	if now.clocks != nil && now.clocks != c.sent.clocks {
		// Even a message about somebody else's clock would tell that they have moved.
		if !now.round.hidden || !now.clocks.deadline(c.seat).Equal(c.sent.clocks.deadline(c.seat)) {
			c.send(now.clocks.message(now.round.turnsShownTo(c.seat)))
		}
		c.sent.clocks = now.clocks
	}
	if now.end != c.sent.end {
		c.sent.end = now.end
		c.send(now.end)
	}
}

func (c *client) sendFrame(f *frame, me *member) {
	buffer := c.room.hub.buffers.Get().(*[]byte)
	defer c.room.hub.buffers.Put(buffer)
	*buffer = f.appendFor((*buffer)[:0], c.conn, me, &c.frames)
	switch {
	case len(*buffer) == 0:
	case c.conn.Deltas():
		_ = c.conn.WriteBinary(*buffer)
	default:
		_ = c.conn.Write(*buffer)
	}
}

// fallBehind tries again shortly, since no other snapshot may be coming.
func (c *client) fallBehind() {
	if c.behindSince.IsZero() {
		c.behindSince = time.Now()
	}
	if limit := c.room.hub.options.Timing.Stuck; time.Since(c.behindSince) > limit {
		c.shut(wire.CloseStuck, fmt.Sprintf("the connection could not take a frame in %v; connect again", limit))
	} else if !c.retrying {
		c.retrying = true
		time.AfterFunc(retryEvery, func() {
			c.mu.Lock()
			c.retrying = false
			c.mu.Unlock()
			c.refresh()
		})
	}
}
