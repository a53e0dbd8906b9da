package configs

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/botarena/botarena/examples/starters"
	"github.com/botarena/botarena/rules"
)

// roundRobin returns an example for a game that has none. adapt fills in the bots that the game lacks.
func roundRobin(game rules.Ruleset) example {
	info, players := game.Info(), 2
	if variant, err := game.Configure(rules.Settings{}); err == nil {
		players = max(players, variant.Sides())
	}
	text := fmt.Appendf(nil, "# Every bot plays every other.\nname = %q\nseed = 1\n\n[game]\nname = %[1]q\n\n[format]\nkind = \"round-robin\"\ngames = 40 # for each pair of bots\n", info.Name)
	bots := info.BotNames()
	for len(bots) < players {
		bots = append(bots, fmt.Sprint("bot-", len(bots)+1))
	}
	for _, bot := range bots {
		text = fmt.Appendf(text, "\n[[bot]]\nbuiltin = %q\n", bot)
	}
	return example{text: text, game: info.Name}
}

var builtinBot = regexp.MustCompile(`(?m)^\[\[bot\]\]\n(?:name = "(.*)"\n)?builtin = "(.*)"\n`)

// adapt returns an example for a game, which may not be its own. A built-in bot that the game
// lacks is replaced by its easiest, or else by the starter.
func adapt(name string, e example, game rules.Ruleset) (map[string][]byte, error) {
	info, text, contents := game.Info(), string(e.text), map[string][]byte{}
	if info.Name != e.game {
		text = gameTable.ReplaceAllLiteralString(text, fmt.Sprintf("[game]\nname = %q\n", info.Name))
		text = regexp.MustCompile(`(?m)^#.*\b`+e.game+`\b.*\n`).ReplaceAllLiteralString(text, "")
		text = strings.ReplaceAll(text, `"`+capital(e.game)+" ", `"`+capital(info.Name)+" ")
	}
	substitutes := info.BotNames()
	for i, found := range builtinBot.FindAllStringSubmatch(text, -1) {
		table, named, builtin := found[0], found[1], found[2]
		if slices.Contains(substitutes, builtin) {
			continue
		}
		substitute, line := "starter", ""
		if len(substitutes) > 0 {
			substitute = substitutes[0]
			line = fmt.Sprintf("builtin = %q", substitute)
		} else {
			starter, err := starters.New(game, starters.Languages()[0])
			if err != nil {
				return nil, err
			}
			maps.Copy(contents, starter.Files)
			delete(contents, starters.Config)
			line = fmt.Sprintf("command = %q", starter.Run)
		}
		renamed := named == "" || named == builtin
		if renamed {
			named = fmt.Sprintf("%s-%d", substitute, i+1)
		}
		text = strings.Replace(text, table, fmt.Sprintf("[[bot]]\nname = %q\n%s\n", named, line), 1)
		if renamed {
			// The format may name it too.
			head, bots, _ := strings.Cut(text, "[[bot]]")
			text = strings.ReplaceAll(head, `"`+builtin+`"`, `"`+named+`"`) + "[[bot]]" + bots
		}
	}
	contents[name+".toml"] = []byte(text)
	return contents, nil
}

func capital(name string) string {
	letters := []rune(name)
	return strings.ToUpper(string(letters[:1])) + string(letters[1:])
}
