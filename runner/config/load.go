package config

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/botarena/botarena/internal/choice"
	"github.com/botarena/botarena/internal/words"
	"github.com/botarena/botarena/rules"
)

// Load reads a tournament of one of the given games from a TOML file, and checks it
// whole. What is wrong with the file is returned as an [*Error]. Any edits are made before the check.
func Load(path string, games []rules.Ruleset, edits ...func(*Tournament)) (Tournament, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return Tournament{}, err
	}
	values, lines, problem := parseFile(path)
	if problem != nil {
		return Tournament{}, &Error{File: path, Problems: []Problem{*problem}}
	}
	report := newReport()
	t := readTournament(&section{report: report, values: values}, filepath.Dir(absolute), games)
	t.File, t.Dir = absolute, filepath.Dir(absolute)
	if t.Name == "" {
		t.Name = strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
		if checkTournamentName(t.Name) != nil {
			report.addf("name", `the file's name cannot be the tournament's; add a line such as name = "cup" at the top`)
		}
	}
	for _, edit := range edits {
		edit(&t)
	}
	t.Game.Rules = t.check(report).Game.Rules
	if err := report.err(path, lines); err != nil {
		return Tournament{}, err
	}
	return t, nil
}

func parseFile(path string) (map[string]any, keyLines, *Problem) {
	text, err := readText(path)
	if err != nil {
		return nil, nil, &Problem{Message: err.Error()}
	}
	return parseTOML(text)
}

func readTournament(file *section, dir string, games []rules.Ruleset) Tournament {
	t := Tournament{Name: file.text("name")}
	if seed, ok := typed[int64](file, "seed", wholeNumber); ok {
		t.Seed = &seed
	}
	t.Game = readGame(file.table("game"), games)
	t.Format = readFormat(file.table("format"))
	limits := file.table("limits")
	if t.Game.Referee != nil {
		refuseBotLimits(limits)
	}
	t.Limits = readLimits(limits)
	for _, bot := range file.tables("bot") {
		for _, spec := range readBots(bot, dir) {
			t.Bots, file.report.botPaths = append(t.Bots, spec), append(file.report.botPaths, bot.path)
		}
	}
	t.Contest = readContest(file.table("contest"))
	file.finish()
	if t.Game.Rules == nil && t.Game.Referee == nil && t.Game.Program == nil {
		reportMissingGame(file.report, t.Game, games)
	}
	return t
}

func readGame(t *section, games []rules.Ruleset) Game {
	if t.values["referee"] != nil {
		return readRefereed(t)
	}
	var program *Program
	if t.values["program"] != nil {
		program = readProgram(t)
	}
	name := t.text("name")
	game := Game{Program: program, Preset: t.text("preset"), Players: readPlayers(t), Options: t.rest()}
	if name == "" || program != nil {
		return game
	}
	names := gameNames(games)
	if name, err := choice.Choose("game", name, names); err != nil {
		t.addf("name", "%v", err)
	} else {
		game.Rules = games[slices.Index(names, name)]
	}
	return game
}

// readPlayers leaves a list among the table's rest.
func readPlayers(t *section) int {
	if itemsOf(t.values[playersOption]) != nil {
		return 0
	}
	return t.count(playersOption, wholeNumber+", or a list of them")
}

func gameNames(games []rules.Ruleset) []string {
	names := make([]string, len(games))
	for i, ruleset := range games {
		names[i] = ruleset.Info().Name
	}
	return names
}

func reportMissingGame(report *report, game Game, games []rules.Ruleset) {
	for _, key := range slices.Sorted(maps.Keys(game.Options)) {
		if known := []string{"name", "program", "referee"}; choice.Nearest(key, known) != "" {
			report.addUnknown("game", key, known)
		}
	}
	report.addf("game.name", "no game is named; under [game], set name to one of: %s", strings.Join(gameNames(games), ", "))
}

func readLimits(t *section) Limits {
	defer t.finish()
	var limits Limits
	for _, limit := range limits.durations() {
		*limit.value = t.duration(limit.key)
	}
	if word, _ := t.values["strikes"].(string); strings.EqualFold(word, "never") {
		t.get("strikes")
		limits.Strikes = rules.NeverForfeit
	} else {
		limits.Strikes = t.count("strikes", `a whole number, or "never"`)
	}
	return limits
}

const fileList = `a list, such as ["bot.py", "lib"]`

func readCommand(t *section, key string) []string {
	if _, isLine := t.values[key].(string); !isLine {
		return t.texts(key, `text such as "python3 bot.py", or a list of words`)
	}
	command, err := words.Split(t.text(key))
	t.report.add(child(t.path, key), err)
	return command
}

// ParseOption reads a game's option from a command line, as in "width=30". The value
// is read as TOML if it can be, and is otherwise plain text.
func ParseOption(keyValue string) (key string, value any, err error) {
	key, text, found := strings.Cut(keyValue, "=")
	key, text = strings.TrimSpace(key), strings.TrimSpace(text)
	if !found || key == "" {
		return "", nil, fmt.Errorf("%q does not set an option; write key=value, as in width=30", keyValue)
	}
	values, _, problem := parseTOML("value = " + text)
	if problem != nil && problem.Message == tooDeep() {
		return "", nil, fmt.Errorf("%.40s: %s", key, problem.Message)
	} else if len(values) == 1 && !isDate(values["value"]) {
		return key, values["value"], nil
	}
	return key, text, nil
}
