package referee

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// The placeholders, besides %P1% and {P1} for each seat. psyleague's stand for bots' names,
// and cgarena's for their commands.
const (
	allNames    = "%ALL_PLAYERS%"
	allCommands = "{PLAYERS}"
	dirMark     = "%DIR%"
	seedMark    = "{SEED}"
	// noSeedMark is a word that says that the referee takes no seed.
	noSeedMark = "{NO_SEED}"
)

// botsDir fills dirMark. It is the default of psyleague's dir_bots.
const botsDir = "bots"

var (
	nameMark    = regexp.MustCompile(`%P\d%|%ALL_PLAYERS%`)
	commandMark = regexp.MustCompile(`\{P\d\}|\{PLAYERS\}`)
	// anyMark matches what looks like a placeholder, but not a shell's ${NAME} or a date's %Y%m.
	anyMark = regexp.MustCompile(`%[A-Z][A-Z\d_]+%|(?i:%(?:seed|dir|all_players|p\d+)%)|` +
		`\$?\{(?:[A-Z][A-Z\d_]+|(?i:seed|players|p\d+))\}`)
	// allNamesWord matches allNames with its prefix and suffix.
	allNamesWord = regexp.MustCompile(`\S*` + allNames + `\S*`)
)

// printsJSON tells psyleague's and cgarena's convention from cg-brutaltester's.
func printsJSON(command []string) bool {
	return slices.ContainsFunc(command, nameMark.MatchString) || slices.ContainsFunc(command, commandMark.MatchString)
}

func hasMark(command []string, mark string) bool {
	return slices.ContainsFunc(command, func(word string) bool { return strings.Contains(word, mark) })
}

// CheckCommand says why a referee's placeholders do not fit a number of seats, or cannot be filled.
func CheckCommand(command []string, players int) error {
	misfit := fmt.Errorf("its placeholders do not fit a match of %d players; give one for each seat, or %s or %s for all", players, allCommands, allNames)
	fill := placeholders(make([]bot, players), 0)
	for _, word := range command {
		for _, mark := range anyMark.FindAllString(word, -1) {
			switch {
			case mark[0] == '$' || mark == allNames || word == noSeedMark || fill.Replace(mark) != mark:
			case printsJSON([]string{mark}):
				return misfit
			default:
				return fmt.Errorf("%s cannot be filled in; write its value, or use %s, {P1}, %s, %%P1%%, %s or %s",
					mark, seedMark, allCommands, allNames, dirMark)
			}
		}
	}
	if !printsJSON(command) || hasMark(command, allNames) || hasMark(command, allCommands) {
		return nil
	}
	for seat := range players {
		if !hasMark(command, nameMarkOf(seat)) && !hasMark(command, commandMarkOf(seat)) {
			return misfit
		}
	}
	return nil
}

func nameMarkOf(seat int) string    { return "%P" + strconv.Itoa(seat+1) + "%" }
func commandMarkOf(seat int) string { return "{P" + strconv.Itoa(seat+1) + "}" }

// passesCommands says that a referee is told how to start the bots, and not only their names.
func passesCommands(referee []string) bool {
	return !printsJSON(referee) || slices.ContainsFunc(referee, commandMark.MatchString)
}

// CheckBot says why a referee cannot be given a bot's command.
func CheckBot(referee, bot []string) error {
	if !passesCommands(referee) {
		return nil
	}
	for _, word := range bot {
		if word == "" || strings.ContainsFunc(word, unicode.IsSpace) {
			return fmt.Errorf("a referee splits a bot's command at spaces, which would break the word %q; put the command in a script", word)
		}
	}
	return nil
}

// line is a bot's command as the one argument that a referee takes.
func (b bot) line() string { return strings.Join(b.command, " ") }

// placeholders fills a word in one pass, so a placeholder in a bot's name stays as it is.
func placeholders(bots []bot, seed uint64) *strings.Replacer {
	pairs := []string{seedMark, strconv.FormatUint(seed, 10), dirMark, botsDir}
	var lines []string
	for seat, bot := range bots {
		pairs = append(pairs, nameMarkOf(seat), bot.name, commandMarkOf(seat), bot.line())
		lines = append(lines, bot.line())
	}
	return strings.NewReplacer(append(pairs, allCommands, strings.Join(lines, " "))...)
}

// forEachSeat repeats a word once for each seat, with that seat's placeholder in place of the one for all.
func forEachSeat(word string, players int) (words []string) {
	for seat := range players {
		words = append(words, strings.NewReplacer(allNames, nameMarkOf(seat), allCommands, commandMarkOf(seat)).Replace(word))
	}
	return words
}

// arguments returns the referee's command for one match, without a flag for the seed.
func arguments(command []string, bots []bot, seed uint64) (words []string) {
	for _, word := range command {
		switch {
		case word == noSeedMark:
		case word == allCommands || word != "" && allNamesWord.FindString(word) == word:
			words = append(words, forEachSeat(word, len(bots))...)
		default:
			// The word may be a whole line for a shell.
			words = append(words, allNamesWord.ReplaceAllStringFunc(word, func(inner string) string {
				return strings.Join(forEachSeat(inner, len(bots)), " ")
			}))
		}
	}
	fill := placeholders(bots, seed)
	for i := range words {
		words[i] = fill.Replace(words[i])
	}
	if !printsJSON(command) {
		for seat, bot := range bots {
			words = append(words, "-p"+strconv.Itoa(seat+1), bot.line())
		}
	}
	return words
}
