package referee

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/arena/protocol"
	"github.com/botarena/botarena/rules"
)

// The placeholders: psyleague's stand for names, and cgarena's for commands.
const (
	allNames    = "%ALL_PLAYERS%"
	allCommands = "{PLAYERS}"
	seedMark    = "{SEED}"
)

var (
	nameMark    = regexp.MustCompile(`%P\d%|%ALL_PLAYERS%`)
	commandMark = regexp.MustCompile(`\{P\d\}|\{PLAYERS\}`)
)

// printsJSON tells psyleague's and cgarena's convention from cg-brutaltester's.
func printsJSON(command []string) bool {
	return slices.ContainsFunc(command, nameMark.MatchString) || slices.ContainsFunc(command, commandMark.MatchString)
}

// CheckCommand says why a referee's placeholders do not fit a number of seats.
func CheckCommand(command []string, players int) error {
	line := strings.Join(command, " ")
	if !printsJSON(command) || strings.Contains(line, allNames) || strings.Contains(line, allCommands) {
		return nil
	}
	for seat := 1; seat <= maxPlayers+1; seat++ {
		named := strings.Contains(line, fmt.Sprintf("%%P%d%%", seat)) || strings.Contains(line, fmt.Sprintf("{P%d}", seat))
		if named != (seat <= players) {
			return fmt.Errorf("its placeholders do not fit a match of %d players; give one for each seat, or %s or %s for all", players, allCommands, allNames)
		}
	}
	return nil
}

// CheckBot says why a referee cannot be given a bot's command.
func CheckBot(referee, bot []string) error {
	if printsJSON(referee) && !slices.ContainsFunc(referee, commandMark.MatchString) {
		return nil
	}
	for _, word := range bot {
		if word == "" || strings.ContainsFunc(word, unicode.IsSpace) {
			return fmt.Errorf("a referee splits a bot's command at spaces, which would break the word %q; put the command in a script", word)
		}
	}
	return nil
}

// arguments returns the referee's command for one match.
func arguments(command []string, bots []Bot, seed uint64) (words []string) {
	var names, commands, flags []string
	values := []string{seedMark, fmt.Sprint(seed)}
	for i, bot := range bots {
		line, seat := strings.Join(bot.Command, " "), strconv.Itoa(i+1)
		names, commands, flags = append(names, bot.Name), append(commands, line), append(flags, "-p"+seat, line)
		values = append(values, "%P"+seat+"%", bot.Name, "{P"+seat+"}", line)
	}
	fill := strings.NewReplacer(append(values, allNames, strings.Join(names, " "), allCommands, strings.Join(commands, " "))...)
	for _, word := range command {
		switch word {
		case allNames:
			words = append(words, names...)
		case allCommands:
			words = append(words, commands...)
		default:
			words = append(words, fill.Replace(word))
		}
	}
	if printsJSON(command) {
		return words
	}
	if words = append(words, flags...); strings.Contains(strings.Join(command, " "), seedMark) {
		return words
	}
	return append(words, "-d", fmt.Sprint("seed=", seed))
}

// verdict is one seat's part of what a referee printed. The higher merit wins.
type verdict struct {
	merit, score int64
	failed       bool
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
		if result.Standings[seat].Score = verdict.score; verdict.failed {
			result.Records[seat].Faults = []arena.Fault{{Kind: arena.Crash, Reason: "failed, by the referee's account"}}
		}
	}
	return result, nil
}

// readScores reads a score for each seat, and leaves what follows.
func readScores(stdout []byte, verdicts []verdict) error {
	words := bytes.Fields(stdout)
	for seat := range verdicts {
		if seat == len(words) {
			return fmt.Errorf("printed %d of the %d scores that it owes, one a line", seat, len(verdicts))
		}
		score, err := strconv.ParseInt(string(words[seat]), 10, 64)
		if err != nil {
			return fmt.Errorf("printed %.40q where the score of player %d belongs (one that prints JSON needs %s or %s in its command)",
				words[seat], seat+1, allCommands, allNames)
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
	}
	if json.Unmarshal(stdout, &games) != nil || len(games) == 0 {
		return errors.New(`did not print one JSON object such as {"ranks":[0,1],"errors":[0,0]}, and nothing else`)
	}
	for _, game := range games {
		if len(game.Ranks) != len(verdicts) || len(game.Errors) != len(verdicts) || slices.Contains(game.Ranks, nil) {
			return fmt.Errorf(`did not give each of the %d players an item in "ranks" and in "errors"`, len(verdicts))
		}
		for seat := range verdicts {
			verdicts[seat].merit -= int64(*game.Ranks[seat])
			if flag := game.Errors[seat]; flag != nil && flag != 0.0 && flag != false {
				verdicts[seat].failed = true
			}
		}
	}
	return nil
}
