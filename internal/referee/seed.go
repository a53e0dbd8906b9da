package referee

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"sync"

	"github.com/botarena/botarena/internal/process"
)

// seedFlags are the two ways in which CodinGame's referees take a seed. Older ones take the
// first, as cg-brutaltester gives it. Newer ones ignore or refuse that, and take the second.
var seedFlags = [2]func(seed uint64) []string{
	func(seed uint64) []string { return []string{"-d", fmt.Sprint("seed=", seed)} },
	func(seed uint64) []string { return []string{"-seed", fmt.Sprint(seed)} },
}

// seedFlagOf holds, by a referee's folder and command, the index of the flag to give it, so that
// only its first matches are played twice.
var seedFlagOf sync.Map

var (
	// seedLine is how CodinGame's engine reports the seed that it played.
	seedLine = regexp.MustCompile(`(?m)^seed=(-?\d+)\s*$`)
	// flagRefusal is how argument parsers complain of either flag.
	flagRefusal = regexp.MustCompile(`(?im)\b(unrecogni[sz]ed|unknown|unexpected|invalid|illegal|not defined|no such|usage)\b.*\W--? ?(d|seed)\b`)
)

// playWithSeedFlag tries the other flag if a referee that is not yet known misses its seed.
// A result on another seed is kept if no better one comes, since it is as fair to each bot.
func playWithSeedFlag(ctx context.Context, pool *process.Pool, match Match) attempt {
	key := fmt.Sprintf("%q %q", match.Referee.Dir, match.Referee.Command)
	remembered, known := seedFlagOf.Load(key)
	flag, _ := remembered.(int)
	played := playOnce(ctx, pool, match, seedFlags[flag](match.Seed))
	if known || !played.missedSeed {
		return played
	}
	second := playOnce(ctx, pool, match, seedFlags[1](match.Seed))
	if played.err != nil || second.err == nil && !second.missedSeed {
		flag, played = 1, second
	}
	if played.err == nil {
		seedFlagOf.Store(key, flag)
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
