package referee

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/arena/protocol"
	"github.com/botarena/botarena/rules"
)

// verdict is one seat's part of what a referee printed. The higher merit wins.
type verdict struct {
	merit, score int64
	failed       bool
	metrics      arena.Metrics
}

func readVerdict(command []string, stdout []byte, players int) (arena.Result, error) {
	read := readScores
	if printsJSON(command) {
		read = readRanks
	}
	verdicts := make([]verdict, players)
	if err := read(protocol.Trim(stdout), verdicts); err != nil {
		return arena.Result{}, err
	}
	result := arena.Result{Standings: make([]rules.Standing, players), Records: make([]arena.Record, players)}
	rules.Rank(result.Standings, func(a, b int) int { return cmp.Compare(verdicts[a].merit, verdicts[b].merit) })
	for seat, verdict := range verdicts {
		result.Standings[seat].Score = verdict.score
		result.Traits = append(result.Traits, arena.Traits{Metrics: verdict.metrics.Means()})
		if verdict.failed {
			result.Records[seat].Faults = []arena.Fault{{Kind: arena.Crash, Reason: "failed, by the referee's account"}}
		}
	}
	return result, nil
}

// scoreLike matches a word that stands where a score should, whether or not it is a valid one.
var scoreLike = regexp.MustCompile(`^([-+]?[\d.]*\d|null|NaN)$`)

// readScores reads a score for each seat. It skips lines of text, which logging libraries
// print, and ignores what follows the last score.
func readScores(stdout []byte, verdicts []verdict) error {
	var scores []string
	for line := range strings.Lines(string(stdout)) {
		words := strings.Fields(line)
		if !slices.ContainsFunc(words, func(word string) bool { return !scoreLike.MatchString(word) }) {
			scores = append(scores, words...)
		}
	}
	if len(scores) < len(verdicts) {
		return fmt.Errorf("printed %d of the %d scores that it owes, one a line (one that prints JSON needs %s or %s in its command)",
			len(scores), len(verdicts), allCommands, allNames)
	}
	for seat := range verdicts {
		score, err := strconv.ParseInt(scores[seat], 10, 64)
		if err != nil {
			return fmt.Errorf("printed %.40q as the score of player %d, which must be a whole number", scores[seat], seat+1)
		}
		verdicts[seat] = verdict{merit: score, score: score, failed: score < 0}
	}
	return nil
}

// readRanks reads one game, or a list of games whose ranks it adds up.
func readRanks(stdout []byte, verdicts []verdict) error {
	if json.Valid(stdout) && stdout[0] != '[' {
		stdout = slices.Concat([]byte("["), stdout, []byte("]"))
	}
	var games []struct {
		Ranks  []*int32 `json:"ranks"`
		Errors []any    `json:"errors"`
		reported
	}
	if json.Unmarshal(stdout, &games) != nil || len(games) == 0 {
		return errors.New(`did not print one JSON object such as {"ranks":[0,1],"errors":[0,0]}, and nothing else`)
	}
	for _, game := range games {
		if len(game.Ranks) != len(verdicts) || len(game.Errors) != len(verdicts) || slices.Contains(game.Ranks, nil) {
			return fmt.Errorf(`did not give each of the %d players an item in "ranks" and in "errors"`, len(verdicts))
		}
		game.addTo(verdicts)
		for seat := range verdicts {
			verdicts[seat].merit -= int64(*game.Ranks[seat])
			if flag := game.Errors[seat]; flag != nil && flag != 0.0 && flag != false {
				verdicts[seat].failed = true
			}
		}
	}
	return nil
}
