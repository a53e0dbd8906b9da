package referee

import (
	"fmt"
	"regexp"
	"strconv"
	"sync"
)

// seedFlags are the two ways in which CodinGame's referees take a seed. Older ones take the
// first, as cg-brutaltester gives it. Newer ones ignore or refuse that, and take the second.
var seedFlags = [2]func(seed uint64) []string{
	func(seed uint64) []string { return []string{"-d", fmt.Sprint("seed=", seed)} },
	func(seed uint64) []string { return []string{"-seed", fmt.Sprint(seed)} },
}

// lastSeedFlag holds, by a referee's folder and command, the index of the flag that it last took.
// That one is tried first, so that only a referee's first matches are played twice.
var lastSeedFlag sync.Map

var (
	// seedLine is how CodinGame's engine reports the seed that it played.
	seedLine = regexp.MustCompile(`(?m)^seed=(-?\d+)\s*$`)
	// flagRefusal is how argument parsers complain of either flag.
	flagRefusal = regexp.MustCompile(`(?im)\b(unrecogni[sz]ed|unknown|unexpected|invalid|illegal|not defined|no such|usage)\b.*\W--? ?(d|seed)\b`)
)

// otherSeed returns the seed that a referee says it played, if that is not the one given.
func otherSeed(stdout []byte, seed uint64) string {
	lines := seedLine.FindAllSubmatch(stdout, -1)
	if len(lines) == 0 {
		return ""
	}
	played := string(lines[len(lines)-1][1])
	if played == strconv.FormatUint(seed, 10) {
		return ""
	}
	return played
}

// seedAdvice ends the reason for a match that is void because the referee did not take its seed.
const seedAdvice = "the rotations of a pairing must share a map, so write " + seedMark +
	" in its command where it takes a seed, or add the word " + noSeedMark + " if it takes none"
