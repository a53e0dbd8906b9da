package manual

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/botarena/botarena/internal/sample"
	"github.com/botarena/botarena/rules"
)

// GamePage returns the path at which a game's page is served.
func GamePage(game string) string { return "games/" + game + ".md" }

// OpenGame renders a game's own page. For a game without one, it shows what a bot sees and sends in a trial match.
func OpenGame(game rules.Info, variant *rules.Variant) (Page, error) {
	if game.Assets.Manual != "" {
		page := parse(GamePage(game.Name), []byte(game.Assets.Manual))
		if page.Title == "" {
			page.Title = game.Name
		}
		return page, nil
	}
	played, err := sample.Of(game, variant)
	if err != nil {
		return Page{}, err
	}
	const indent = "    "
	var page bytes.Buffer
	fmt.Fprintf(&page, "A match has %d players, and ends after %d ticks at the latest. A bot is sent a view when it must act, "+
		"and answers with an action, as [the protocol](../%s) says. These examples are from trial matches.\n\n## A view\n\n%s",
		variant.Players, variant.Spec.MaxTicks, ProtocolPage, indent)
	_ = json.Indent(&page, played.View(), indent, "  ")
	page.WriteString("\n\n## Some actions\n\n")
	for _, action := range played.Actions {
		fmt.Fprintf(&page, "%s%s\n", indent, action)
	}
	return Page{game.Name, parse(GamePage(game.Name), page.Bytes()).Body}, nil
}
