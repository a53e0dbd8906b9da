package main

import (
	"context"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/botarena/botarena/internal/socket"
)

const (
	roomSeats, roomHz = 6, 25
	// A player throws on one tick in fireEvery. More would end most rounds before they are measured.
	fireEvery  = 2 * roomHz
	crowdLimit = 2 * time.Minute
)

// crowdLoad is the argument of the role "crowd".
type crowdLoad struct {
	URL string
	// Server is its process, and Colyseus says that it is not ours.
	Server   int
	Colyseus bool
	// Watchers are in each room.
	Rooms, Watchers int
	// Measuring begins once every client has had WarmFrames.
	WarmFrames int
	Measure    time.Duration
}

type crowdReport struct {
	Players, Watchers frameRate
	// Micros is the server's CPU time for each frame measured.
	Micros float64
}

// frameRate covers the time within rounds, whose share is InPlay. P99 is in milliseconds,
// and Bytes is for a frame.
type frameRate struct{ Hz, P99, InPlay, Bytes float64 }

// gaps sums up the gaps between one client's frames.
type gaps struct {
	// byLength reaches to a second.
	byLength             [10_000]atomic.Int64
	count, length, bytes atomic.Int64
}

const gapUnit = 100 * time.Microsecond

func (g *gaps) add(gap time.Duration, size int) {
	g.byLength[min(int(gap/gapUnit), len(g.byLength)-1)].Add(1)
	g.length.Add(int64(gap))
	g.bytes.Add(int64(size))
	g.count.Add(1)
}

func (g *gaps) rate(clients int, over time.Duration) frameRate {
	count, seconds := float64(g.count.Load()), time.Duration(g.length.Load()).Seconds()
	if count == 0 {
		return frameRate{}
	}
	length := 0
	for below := 0.0; below < 0.99*count; length++ {
		below += float64(g.byLength[length].Load())
	}
	return frameRate{
		Hz: count / seconds, P99: (time.Duration(length) * gapUnit).Seconds() * 1000,
		InPlay: seconds / float64(clients) / over.Seconds(), Bytes: float64(g.bytes.Load()) / count,
	}
}

// people are the clients of a load.
type people struct {
	crowdLoad
	dialect
	ctx  context.Context
	fail context.CancelCauseFunc
	// standing is each room's last player, who has yet to sit down.
	standing []*socket.Conn

	warming           sync.WaitGroup
	measuring         atomic.Bool
	players, watchers gaps
}

// crowd fills rooms on a server, and prints a crowdReport.
func crowd() error {
	p := &people{dialect: browser{}}
	if len(os.Args) != 3 || json.Unmarshal([]byte(os.Args[2]), &p.crowdLoad) != nil {
		return errors.New("the crowd takes one argument, its load as JSON")
	}
	if p.Colyseus {
		p.dialect = colyseus{}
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
		_ = conn.Write(p.begin())
		time.Sleep(time.Millisecond)
	}
	done := make(chan crowdReport)
	go func() { done <- p.measure() }()
	select {
	case report := <-done:
		return json.NewEncoder(os.Stdout).Encode(report)
	case <-p.ctx.Done():
		return context.Cause(p.ctx)
	}
}

func (p *people) measure() crowdReport {
	p.warming.Wait()
	began, before := time.Now(), cpuSoFar(p.Server)
	p.measuring.Store(true)
	time.Sleep(p.Measure)
	p.measuring.Store(false)
	over, cpu := time.Since(began), cpuSoFar(p.Server)-before
	return crowdReport{
		p.players.rate(p.Rooms*roomSeats, over), p.watchers.rate(p.Rooms*p.Watchers, over),
		micros(cpu, max(p.players.count.Load()+p.watchers.count.Load(), 1)),
	}
}

func (p *people) fillRoom() error {
	enter, err := p.room(p.ctx, p.URL)
	if err != nil {
		return err
	}
	for i := range p.Watchers + roomSeats {
		watch, last := i < p.Watchers, i == p.Watchers+roomSeats-1
		conn, err := enter(watch || last)
		if err != nil {
			return err
		}
		if last {
			p.standing = append(p.standing, conn)
		}
		p.warming.Add(1)
		go func() { p.fail(p.attend(conn, watch)) }()
	}
	return nil
}

// attend reads frames and, for a player, answers each with an input.
func (p *people) attend(conn *socket.Conn, watch bool) error {
	var input []byte
	var last time.Time
	var keys controls
	counted := &p.players
	if watch {
		counted = &p.watchers
	}
	for seen := 0; ; {
		message, err := conn.Read()
		if err != nil {
			return err
		}
		isFrame, steady, err := p.read(message)
		if err != nil {
			return err
		} else if !isFrame {
			continue
		}
		now := time.Now()
		if steady && p.measuring.Load() {
			counted.add(now.Sub(last), conn.LastSize())
		}
		if seen%roomHz == 0 {
			keys = controls{x: rand.IntN(201) - 100, y: rand.IntN(201) - 100, aim: rand.IntN(360)}
		}
		last, seen = now, seen+1
		if seen == p.WarmFrames {
			p.warming.Done()
		}
		if !watch {
			keys.fire = rand.IntN(fireEvery) == 0
			input = p.appendInput(input[:0], message, seen, keys)
			_ = conn.Write(input)
		}
	}
}
