package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/botarena/botarena/arena/socket"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/runner/room/wire"
)

const (
	roomSeats = 6
	// warmFrames are left out for each client: the countdown, and the first second of play.
	warmFrames = 25
	crowdLimit = 2 * time.Minute
)

// crowdLoad is the argument of the role "crowd".
type crowdLoad struct {
	URL string
	// Watchers are in each room.
	Rooms, Watchers int
	Measure         time.Duration
}

type crowdReport struct {
	Players, Watchers frameRate
	// Frames counts all that were received, measured or not.
	Frames int64
}

// frameRate has P99 in milliseconds.
type frameRate struct{ Hz, P99 float64 }

// gaps counts the gaps between one client's frames by length, up to a second.
type gaps [10_000]atomic.Int64

const gapUnit = 100 * time.Microsecond

func (g *gaps) rate(clients int, over time.Duration) frameRate {
	var total, below int64
	for i := range g {
		total += g[i].Load()
	}
	if total == 0 {
		return frameRate{}
	}
	length := 0
	for ; below*100 < total*99; length++ {
		below += g[length].Load()
	}
	return frameRate{float64(total) / float64(clients) / over.Seconds(), (time.Duration(length) * gapUnit).Seconds() * 1000}
}

// people are the clients of a load, which speak JSON as browsers do.
type people struct {
	crowdLoad
	ctx  context.Context
	fail context.CancelCauseFunc
	// standing is each room's last player, who has yet to sit down.
	standing []*socket.Conn

	warming           sync.WaitGroup
	measuring         atomic.Bool
	frames            atomic.Int64
	players, watchers gaps
}

// crowd fills rooms on a server, and prints a crowdReport.
func crowd() error {
	p := new(people)
	if len(os.Args) != 3 || json.Unmarshal([]byte(os.Args[2]), &p.crowdLoad) != nil {
		return errors.New("the crowd takes one argument, its load as JSON")
	}
	limited, cancel := context.WithTimeout(context.Background(), crowdLimit)
	defer cancel()
	p.ctx, p.fail = context.WithCancelCause(limited)
	for range p.Rooms {
		if err := p.fillRoom(); err != nil {
			return err
		}
	}
	// Rooms start only now, or the first would slow the making of the last. The pause spreads their ticks.
	for _, conn := range p.standing {
		_ = conn.Write(rules.JSON.Append(nil, &wire.Request{Type: wire.TypeSit}))
		time.Sleep(time.Millisecond)
	}
	var over time.Duration
	done := make(chan struct{})
	go func() {
		p.warming.Wait()
		began := time.Now()
		p.measuring.Store(true)
		time.Sleep(p.Measure)
		p.measuring.Store(false)
		over = time.Since(began)
		close(done)
	}()
	select {
	case <-done:
	case <-p.ctx.Done():
		return context.Cause(p.ctx)
	}
	return json.NewEncoder(os.Stdout).Encode(crowdReport{
		p.players.rate(p.Rooms*roomSeats, over), p.watchers.rate(p.Rooms*p.Watchers, over), p.frames.Load(),
	})
}

func (p *people) fillRoom() error {
	response, err := http.Post(p.URL+"api/rooms", "application/json", strings.NewReader(fmt.Sprintf(`{"game":"brawl","seats":%d}`, roomSeats)))
	if err != nil {
		return err
	}
	defer response.Body.Close()
	var room wire.Info
	if err := json.NewDecoder(response.Body).Decode(&room); err != nil || room.ID == "" {
		return fmt.Errorf("making a room: %s", response.Status)
	}
	for i := range p.Watchers + roomSeats {
		conn, err := socket.Dial(p.ctx, strings.Replace(p.URL, "http", "ws", 1)+"api/rooms/"+room.ID+"/socket", rules.JSON)
		if err != nil {
			return err
		}
		watch, last := i < p.Watchers, i == p.Watchers+roomSeats-1
		if last {
			p.standing = append(p.standing, conn)
		}
		_ = conn.Write(rules.JSON.Append(nil, &wire.Request{Type: wire.TypeHello, Watch: watch || last}))
		p.warming.Add(1)
		go func() { p.fail(p.attend(conn, watch)) }()
	}
	return nil
}

// attend reads frames and, for a player, answers each with a move.
func (p *people) attend(conn *socket.Conn, watch bool) error {
	var input []byte
	var last time.Time
	counted, move := &p.players, ""
	if watch {
		counted = &p.watchers
	}
	for seen := 1; ; {
		message, err := conn.Read()
		if err != nil {
			return err
		}
		rest, isFrame := bytes.CutPrefix(message, []byte(`{"type":"frame","tick":`))
		if bytes.HasPrefix(message, []byte(`{"type":"error"`)) {
			return fmt.Errorf("the server said %s", message)
		} else if !isFrame {
			continue
		}
		now := time.Now()
		if p.frames.Add(1); p.measuring.Load() {
			counted[min(int(now.Sub(last)/gapUnit), len(counted)-1)].Add(1)
		}
		if seen == warmFrames {
			p.warming.Done()
		}
		if seen%25 == 1 {
			move = fmt.Sprintf(`,"action":{"move_x":%.2f,"move_y":%.2f,"aim":%d,"fire":false}}`, rand.Float64()*2-1, rand.Float64()*2-1, rand.IntN(360))
		}
		if last, seen = now, seen+1; !watch {
			tick, _, _ := bytes.Cut(rest, []byte(","))
			input = append(append(append(input[:0], `{"tick":`...), tick...), `,"seq":`...)
			input = append(strconv.AppendInt(input, int64(seen), 10), move...)
			_ = conn.Write(input)
		}
	}
}
