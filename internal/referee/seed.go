package referee

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"

	"github.com/botarena/botarena/arena"
)

var (
	// seedLine is how CodinGame's engine reports the seed that it played.
	seedLine = regexp.MustCompile(`(?m)^seed=(-?\d+)\s*$`)
	// flagRefusal is how argument parsers complain of either flag.
	flagRefusal = regexp.MustCompile(`(?im)\b(unrecogni[sz]ed|unknown|unexpected|invalid|illegal|not defined|no such|usage)\b.*\W--? ?(d|seed)\b`)
)

// playSeed gives the referee its seed in the way that its command asks for, and warns once if it plays another.
func (r *Referee) playSeed(ctx context.Context, bots []bot, seed uint64) (arena.Result, error) {
	var played attempt
	command := r.program.Command
	if printsJSON(command) || hasMark(command, seedMark) || hasMark(command, noSeedMark) {
		played = r.playOnce(ctx, bots, seed)
	} else {
		played = r.playWithSeedFlag(ctx, bots, seed)
	}
	if played.err == nil && played.missedSeed && !hasMark(command, noSeedMark) && r.Warn != nil && !r.warned.Swap(true) {
		r.Warn("The referee plays other seeds than it is given, so the rotations of a pairing may not share a map. The results count; " + seedAdvice + ".")
	}
	return played.result, played.err
}

// CodinGame's referees take a seed in one of two ways. Older ones take the first, as cg-brutaltester
// gives it. Newer ones ignore or refuse that, and take the second.
const (
	oldSeedFlag = 1 + iota
	newSeedFlag
)

// playWithSeedFlag tries the new flag if a referee that is not yet known misses its seed.
// A result on another seed is kept if no better one comes, since it is as fair to each bot.
func (r *Referee) playWithSeedFlag(ctx context.Context, bots []bot, seed uint64) attempt {
	flags := [...][]string{oldSeedFlag: {"-d", fmt.Sprint("seed=", seed)}, newSeedFlag: {"-seed", fmt.Sprint(seed)}}
	known := r.seedFlag.Load()
	flag := cmp.Or(known, oldSeedFlag)
	played := r.playOnce(ctx, bots, seed, flags[flag]...)
	if known != 0 || !played.missedSeed {
		return played
	}
	second := r.playOnce(ctx, bots, seed, flags[newSeedFlag]...)
	if played.err != nil || second.err == nil && !second.missedSeed {
		flag, played = newSeedFlag, second
	}
	if played.err == nil {
		r.seedFlag.Store(flag)
	}
	if failure, ok := errors.AsType[*Failure](played.err); ok && played.missedSeed {
		failure.Reason = `took its seed from neither "-d seed=N" nor "-seed N"; ` + seedAdvice
	}
	return played
}

// playedOtherSeed reports whether a referee says that it played another seed than the one given.
func playedOtherSeed(stdout []byte, seed uint64) bool {
	lines := seedLine.FindAllSubmatch(stdout, -1)
	return len(lines) > 0 && string(lines[len(lines)-1][1]) != strconv.FormatUint(seed, 10)
}

// seedAdvice says what to do about a referee that does not take its seed.
const seedAdvice = "write " + seedMark + " in its command where it takes a seed, or add the word " + noSeedMark + " if it takes none"
