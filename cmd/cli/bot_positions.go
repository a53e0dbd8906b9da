package cli

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/internal/display"
	"github.com/botarena/botarena/internal/inspect"
	"github.com/botarena/botarena/internal/position"
)

// positionTest is the command line of "bot test".
type positionTest struct {
	bot     soloBot
	game    storedGame
	history bool
	failed  int
}

// namedPosition is a position with the path of its file.
type namedPosition struct {
	*position.Position
	path string
}

func botTestCommand(games gameList) *cobra.Command {
	test := positionTest{bot: soloBot{botFinder: botFinder{games: games}}, game: storedGame{games: games}}
	cmd := &cobra.Command{
		Use:   "test BOT [PATH...]",
		Short: "Ask a bot for its move in saved positions",
		Long: `Ask BOT for its move in each position that "botarena replay pin" has saved, and exit with 1
if it answers one wrongly, late or not at all. BOT is as in "botarena play".

A PATH is a position's file, or a folder of them, by default ` + positionsFolder + `. The body of a
Battlesnake /move request is one too, once it has a list "right" or "wrong".`,
		Example: "  botarena bot test mine\n  botarena bot test \"python3 bot.py\" positions/endgames",
		Args:    cobra.MinimumNArgs(1),
		RunE:    test.run,
	}
	cmd.Flags().DurationVar(&test.bot.move, "move", 0, "the time for each answer (default: that of the bot's config, or 500ms)")
	cmd.Flags().BoolVar(&test.history, "history", false, "first show it each earlier turn of the match, for a bot that remembers them")
	configFlag(cmd, &test.bot.path)
	databaseFlag(cmd, &test.game.database)
	return cmd
}

func (t *positionTest) run(cmd *cobra.Command, args []string) error {
	paths := args[1:]
	if len(paths) == 0 {
		paths = []string{positionsFolder}
	}
	positions, err := readPositions(paths)
	if err != nil {
		return usageError{err}
	}
	t.bot.words = args[:1]
	defer t.game.close()
	// The bot is built and started once for each variant.
	type variant struct {
		game, config string
		players      int
	}
	var order []variant
	groups := map[variant][]namedPosition{}
	for _, p := range positions {
		key := variant{p.Game, p.Config, p.Players}
		if groups[key] == nil {
			order = append(order, key)
		}
		groups[key] = append(groups[key], p)
	}
	for _, key := range order {
		if err := t.testGroup(cmd, groups[key]); err != nil {
			return err
		}
	}
	say(cmd, "%d of %s passed.", len(positions)-t.failed, display.Count(len(positions), "position", "positions"))
	if t.failed > 0 {
		return exitStatus(exitFailed)
	}
	return nil
}

func (t *positionTest) testGroup(cmd *cobra.Command, positions []namedPosition) error {
	first := positions[0]
	tournament, err := t.game.describe(cmd.Context(), first.Game, []byte(first.Config), first.Players)
	if err != nil {
		return usagef("%s: %w", first.path, err)
	}
	solo, err := t.bot.open(cmd, tournament, t.game.database)
	if err != nil {
		return fmt.Errorf("for %s: %w", first.path, err)
	}
	defer solo.Close()
	for _, p := range positions {
		// Another contest's protocol may send only what has changed.
		passed, move, record, err := inspect.Test(cmd.Context(), solo, p.Position, t.history || solo.Bot.Protocol != "")
		switch {
		case cmd.Context().Err() != nil:
			return cmd.Context().Err()
		case err != nil:
			return usagef("%s: %w", p.path, err)
		case passed:
			continue
		}
		t.failed++
		reason := fmt.Sprintf("played %s, but %s", move, describeMoves(p.Position))
		if fault := record.Verdict(); move == nil && fault != nil {
			reason = fault.Reason
		}
		say(cmd, "FAIL  %s: %s", p.path, reason)
		printIndented(cmd.OutOrStdout(), arena.LogText(slices.DeleteFunc(record.Log, func(entry arena.LogEntry) bool { return move != nil && entry.Tick != p.Tick })))
	}
	return nil
}

// readPositions reads each file that is named, and the .toml and .json files in and under each folder.
func readPositions(paths []string) (positions []namedPosition, err error) {
	for _, root := range paths {
		if info, err := os.Stat(root); err != nil {
			return nil, fmt.Errorf(`%w; "botarena replay pin" saves a position`, err)
		} else if info.IsDir() {
			// This has a link to a folder followed.
			root += string(filepath.Separator)
		}
		err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			isPosition := slices.Contains([]string{".toml", ".json"}, strings.ToLower(filepath.Ext(path))) && !strings.HasPrefix(entry.Name(), ".")
			if !isPosition && path != root {
				return nil
			}
			p, err := readFile(path, position.Read)
			positions = append(positions, namedPosition{p, path})
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	if len(positions) == 0 {
		return nil, fmt.Errorf(`there is no position in %s; "botarena replay pin" saves one`, strings.Join(paths, " or "))
	}
	return positions, nil
}
