package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
)

var plyCount = regexp.MustCompile(`\[PlyCount "(\d+)"\]`)

// fastchess plays its random mover against itself, a game for each core, and stores the
// games as we do. A move is one ply.
func (b *bench) fastchess() (cost, error) {
	if b.peers.fastchess == "" || b.peers.randomMover == "" {
		return cost{missing, missing}, nil
	}
	dir, err := os.MkdirTemp(b.dir, "chess")
	if err != nil {
		return cost{}, err
	}
	mover := "cmd=" + b.peers.randomMover
	peer, err := execute(b.command(dir, b.peers.fastchess,
		"-engine", mover, "name=a", "-engine", mover, "name=b", "-each", "tc=60+1",
		"-rounds", fmt.Sprint(b.size(100)), "-concurrency", fmt.Sprint(runtime.GOMAXPROCS(0)),
		"-ratinginterval", "0", "-pgnout", "file=games.pgn", "notation=uci"))
	if err != nil {
		return cost{}, err
	}
	games, err := os.ReadFile(filepath.Join(dir, "games.pgn"))
	var moves int64
	for _, found := range plyCount.FindAllSubmatch(games, -1) {
		plies, _ := strconv.ParseInt(string(found[1]), 10, 64)
		moves += plies
	}
	return peer.on(moves), err
}
