package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"
)

// A server holds its rooms if players get this many frames a second, with a p99 gap under this many ms.
const leastHz, longestGap = 24.5, 50

// goalRooms is how many times the rooms of Colyseus we mean to hold, in half its memory.
const goalRooms = 2.5

func (b *bench) ourRooms() *exec.Cmd {
	return b.command(b.dir, b.botarena, "serve", "--listen", "127.0.0.1:0", "--db", "rooms.db", "--max-rooms", "2000", "--max-connections", "20000")
}

// brawlRooms measures full rooms of people who move and fire, and send an input for each
// frame. Colyseus gets half as many.
func (b *bench) brawlRooms() ([]figure, error) {
	rooms := b.size(b.rooms)
	ours, err := b.serveCrowd(b.ourRooms(), crowdLoad{Rooms: rooms})
	if err != nil {
		return nil, err
	}
	bare, err := b.serveCrowd(b.command(b.dir, b.self, "bare-rooms", strconv.Itoa(int(ours.Players.Bytes))), crowdLoad{Rooms: rooms})
	if err != nil {
		return nil, err
	}
	figures := append(ours.figures(fmt.Sprintf("%d rooms of %d", rooms, roomSeats)), bare.figures(fmt.Sprintf("bare gorilla loop, %d rooms", rooms))...)
	figures = append(figures, figure{"ours / bare loop, CPU a frame", ratio(ours.Micros, bare.Micros)})
	if b.peers.colyseus == "" {
		return append(figures, figure{"Colyseus", missing}), nil
	}
	peer, err := b.colyseusRooms(rooms / 2)
	figures = append(figures, peer.figures(fmt.Sprintf("Colyseus, %d rooms", rooms/2))...)
	return append(figures, figure{"ours / Colyseus, peak memory", ratio(ours.peakMB, peer.peakMB)}), err
}

func (b *bench) colyseusRooms(rooms int) (served, error) {
	return b.serveCrowd(b.command(b.dir, b.peers.colyseus), crowdLoad{Rooms: rooms, Colyseus: true})
}

// capacity searches for the most rooms that each server holds.
func (b *bench) capacity() ([]figure, error) {
	ours, ourMB, err := mostRooms(b.size(800), func(rooms int) (served, error) { return b.serveCrowd(b.ourRooms(), crowdLoad{Rooms: rooms}) })
	var peer, peerMB float64 = missing, missing
	atGoal := served{peakMB: missing}
	if err == nil && b.peers.colyseus != "" {
		peer, peerMB, err = mostRooms(b.size(400), b.colyseusRooms)
	}
	if err == nil && peer > 0 {
		atGoal, err = b.serveCrowd(b.ourRooms(), crowdLoad{Rooms: int(math.Ceil(goalRooms * peer))})
	}
	return []figure{
		{"Colyseus, rooms held", peer}, {"rooms held", ours}, {"ours / Colyseus, rooms", ratio(ours, peer)},
		{"Colyseus, peak MB with those", peerMB}, {"peak MB with those", ourMB}, {"ours / Colyseus, memory", ratio(ourMB, peerMB)},
		{"peak MB with 2.5 times its rooms", atGoal.peakMB}, {"ours / Colyseus, memory with those", ratio(atGoal.peakMB, peerMB)},
	}, err
}

// mostRooms is right to a sixteenth of its bound.
func mostRooms(bound int, try func(rooms int) (served, error)) (rooms, peakMB float64, err error) {
	held := 0
	for step := bound / 2; step >= max(bound/16, 1); step /= 2 {
		seen, err := try(held + step)
		if err != nil {
			return 0, 0, err
		}
		if seen.Players.Hz >= leastHz && seen.Players.P99 < longestGap {
			held, peakMB = held+step, seen.peakMB
		}
	}
	return float64(held), peakMB, nil
}

// spectators measures one such room alone, and then with a crowd watching.
func (b *bench) spectators() ([]figure, error) {
	alone, err := b.serveCrowd(b.ourRooms(), crowdLoad{Rooms: 1})
	if err != nil {
		return nil, err
	}
	load := crowdLoad{Rooms: 1, Watchers: b.size(2000)}
	watched, err := b.serveCrowd(b.ourRooms(), load)
	label := fmt.Sprintf("%d watching, ", load.Watchers)
	return []figure{
		{"nobody watching, frames/s for each player", alone.Players.Hz},
		{"nobody watching, players' p99 gap, ms", alone.Players.P99},
		{label + "frames/s for each player", watched.Players.Hz},
		{label + "players' p99 gap, ms", watched.Players.P99},
		{label + "frames/s for each spectator", watched.Watchers.Hz},
		{label + "server's peak MB", watched.peakMB},
	}, err
}

// served is what a crowd saw, and what it cost the server.
type served struct {
	crowdReport
	peakMB float64
}

func (s served) figures(label string) []figure {
	return []figure{
		{label + ", frames/s for each player", s.Players.Hz},
		{label + ", p99 gap, ms", s.Players.P99},
		{label + ", share of the time in play", s.Players.InPlay},
		{label + ", bytes/s to a player", s.Players.Bytes * s.Players.Hz},
		{label + ", peak MB", s.peakMB},
		{label + ", µs of CPU a frame", s.Micros},
	}
}

// openServer starts a server, which says on stderr where it is open.
func openServer(server *exec.Cmd) (url string, stop func(), err error) {
	log, err := server.StderrPipe()
	if err != nil {
		return "", nil, err
	}
	if err := server.Start(); err != nil {
		return "", nil, err
	}
	stop = func() { _, _ = server.Process.Kill(), server.Wait() }
	line, _ := bufio.NewReader(log).ReadString('\n')
	_, url, open := strings.Cut(strings.TrimSpace(line), " open at ")
	if !open {
		stop()
		return "", nil, fmt.Errorf("the server did not start: %s", line)
	}
	return url, stop, nil
}

// serveCrowd starts a server, and the crowd in a process of its own.
func (b *bench) serveCrowd(server *exec.Cmd, load crowdLoad) (seen served, err error) {
	url, stop, err := openServer(server)
	if err != nil {
		return seen, err
	}
	defer stop()
	load.URL, load.Server = url, server.Process.Pid
	load.WarmFrames, load.Measure = b.size(roomHz), max(time.Duration(b.size(3000))*time.Millisecond, 200*time.Millisecond)
	request, _ := json.Marshal(load)
	generator := b.command(b.dir, b.self, "crowd", string(request))
	generator.Stderr = os.Stderr
	output, err := generator.Output()
	if err != nil {
		return seen, fmt.Errorf("the crowd: %w", err)
	}
	seen.peakMB = peakSoFarMB(load.Server)
	err = json.Unmarshal(output, &seen.crowdReport)
	return seen, err
}
