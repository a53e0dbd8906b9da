package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// brawlRooms measures full rooms of people who all move, and send an input for each frame.
func (b *bench) brawlRooms() ([]figure, error) {
	load := crowdLoad{Rooms: b.size(400)}
	seen, server, err := b.serveCrowd(load)
	if err != nil {
		return nil, err
	}
	label := fmt.Sprintf("%d rooms of %d, ", load.Rooms, roomSeats)
	return []figure{
		{label + "frames/s for each player", seen.Players.Hz},
		{label + "p99 gap between frames, ms", seen.Players.P99},
		{label + "server's peak MB", peakMB(server)},
		{label + "server's CPU µs a frame", float64((server.UserTime() + server.SystemTime()).Microseconds()) / float64(seen.Frames)},
	}, nil
}

// spectators measures one such room alone, and then with a crowd watching.
func (b *bench) spectators() ([]figure, error) {
	alone, _, err := b.serveCrowd(crowdLoad{Rooms: 1})
	if err != nil {
		return nil, err
	}
	load := crowdLoad{Rooms: 1, Watchers: b.size(2000)}
	watched, server, err := b.serveCrowd(load)
	if err != nil {
		return nil, err
	}
	label := fmt.Sprintf("%d watching, ", load.Watchers)
	return []figure{
		{"nobody watching, frames/s for each player", alone.Players.Hz},
		{"nobody watching, players' p99 gap, ms", alone.Players.P99},
		{label + "frames/s for each player", watched.Players.Hz},
		{label + "players' p99 gap, ms", watched.Players.P99},
		{label + "frames/s for each spectator", watched.Watchers.Hz},
		{label + "server's peak MB", peakMB(server)},
	}, nil
}

// serveCrowd starts "botarena serve", and the crowd in a process of its own.
func (b *bench) serveCrowd(load crowdLoad) (seen crowdReport, state *os.ProcessState, err error) {
	ctx, stop := context.WithCancel(b.ctx)
	defer stop()
	server := exec.CommandContext(ctx, b.botarena, "serve", "--listen", "127.0.0.1:0", "--db", filepath.Join(b.dir, "rooms.db"))
	log, err := server.StderrPipe()
	if err != nil {
		return seen, nil, err
	}
	if err := server.Start(); err != nil {
		return seen, nil, err
	}
	defer func() {
		stop()
		_ = server.Wait()
		state = server.ProcessState
	}()
	line, _ := bufio.NewReader(log).ReadString('\n')
	_, url, open := strings.Cut(strings.TrimSpace(line), " open at ")
	if !open {
		return seen, nil, fmt.Errorf("the server did not start: %s", line)
	}
	load.URL, load.Measure = url, time.Duration(b.size(15_000))*time.Millisecond
	request, _ := json.Marshal(load)
	generator := exec.CommandContext(ctx, b.self, "crowd", string(request))
	generator.Stderr = os.Stderr
	output, err := generator.Output()
	if err != nil {
		return seen, nil, fmt.Errorf("the crowd: %w", err)
	}
	err = json.Unmarshal(output, &seen)
	return seen, nil, err
}
