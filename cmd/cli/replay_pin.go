package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/botarena/botarena/arena/replay"
	folders "github.com/botarena/botarena/internal/folder"
	"github.com/botarena/botarena/internal/playback"
	"github.com/botarena/botarena/internal/position"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/runner"
)

// positionsFolder is where positions are saved and looked for, unless another is named.
const positionsFolder = "positions"

// pinner is the command line of "replay pin".
type pinner struct {
	matchFinder
	seat, to     string
	tick         int
	right, wrong []string
}

func replayPinCommand(games gameList) *cobra.Command {
	p := pinner{matchFinder: matchFinder{games: games}}
	cmd := &cobra.Command{
		Use:   "pin MATCH",
		Short: "Save a position with its right or wrong moves, for bot test",
		Long: `Save one seat's turn as a small file in the folder ` + positionsFolder + `, with the moves that are right or
wrong there. With neither --right nor --wrong, the move that was played is wrong. A move is
an action in JSON, or just up, down, left or right. "botarena bot test" runs such files.

` + matchHelp + `
It may also be a file that holds a Battlesnake /move request, which needs no --seat or --tick.`,
		Example: `  botarena replay pin 17 --seat mine --tick 40
  botarena replay pin 17 --seat mine --tick -3 --right up --right left
  botarena replay pin request.json --wrong down`,
		Args: namedArgs,
		RunE: p.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&p.seat, "seat", "", "whose turn: a `bot`'s name, or a seat's number")
	flags.IntVar(&p.tick, "tick", 0, "the `tick` of the turn; -1 is the last")
	flags.StringArrayVar(&p.right, "right", nil, "a `move` that passes, while all that are not named so fail; may be repeated")
	flags.StringArrayVar(&p.wrong, "wrong", nil, "a `move` that fails; may be repeated")
	flags.StringVarP(&p.to, "output", "o", "", "the new `file` to write (default: one in "+positionsFolder+", named after the match)")
	databaseFlag(cmd, &p.database)
	return cmd
}

func (p *pinner) run(cmd *cobra.Command, args []string) error {
	pinned, title, err := p.find(cmd, args[0])
	if err != nil {
		return err
	}
	board, err := p.check(cmd, pinned)
	if err != nil {
		return err
	}
	name := p.to
	if name == "" {
		name = filepath.Join(positionsFolder, strings.Trim(regexp.MustCompile(`[^\pL\pN]+`).ReplaceAllString(title, "-"), "-")+".toml")
	}
	if err := makeOutputFolder(filepath.Dir(name)); err != nil {
		return err
	}
	if err := writeNewFile(name, func(w io.Writer) error { return pinned.Write(w, title+"\n\n"+board) }); err != nil {
		return err
	}
	say(cmd, "%s\nWrote %s, in which %s.", board, name, describeMoves(pinned))
	return nil
}

// find returns the position that the command line names, with its moves, and a title for it.
func (p *pinner) find(cmd *cobra.Command, name string) (*position.Position, string, error) {
	match, err := p.findStored(cmd.Context(), name)
	if errors.Is(err, replay.ErrNotReplay) {
		request, err := readFile(name, position.Read)
		if err == nil && len(p.right)+len(p.wrong) > 0 {
			request.Right, request.Wrong = p.right, p.wrong
		}
		return request, strings.TrimSuffix(filepath.Base(name), filepath.Ext(name)), err
	} else if err != nil {
		return nil, "", err
	}
	tick, err := match.tick(p.tick)
	if err != nil {
		return nil, "", err
	} else if !cmd.Flags().Changed("tick") {
		return nil, "", usagef(`say which turn with --tick; "botarena replay show %s --tick 0" draws the first`, name)
	}
	seat, err := match.seat(p.seat)
	if err != nil {
		return nil, "", err
	}
	pinned, played, err := position.Of(match.Replay, seat, tick, match.seating(seat).Seed)
	if err != nil {
		return nil, "", err
	}
	pinned.Right, pinned.Wrong = p.right, p.wrong
	if len(p.right)+len(p.wrong) == 0 && played != nil && tick >= match.Opening {
		pinned.Wrong = []string{string(played)}
	}
	return pinned, fmt.Sprintf("%s, tick %d, seat %d", match.Match, tick, seat), nil
}

// check sees that the position's moves can be played in it, and draws it as its seat sees it.
func (p *pinner) check(cmd *cobra.Command, pinned *position.Position) (board string, err error) {
	game := storedGame{games: p.games, database: p.database}
	defer game.close()
	t, err := game.describe(cmd.Context(), pinned.Game, []byte(pinned.Config), pinned.Players)
	if err != nil {
		return "", err
	}
	solo, err := runner.OpenSolo(cmd.Context(), t, runner.Options{Database: p.database})
	if err != nil {
		return "", err
	}
	defer solo.Close()
	defer rules.Recover(&err)
	sim, err := pinned.Start(solo.Game.Variant)
	if err != nil {
		return "", err
	}
	board = playback.Draw(sim, pinned.Seat)
	if _, err := pinned.NewJudge(sim); err != nil {
		return "", usagef("%w; see --right and --wrong", err)
	}
	return board, nil
}

// makeOutputFolder marks a folder that it makes as part of no bot, so that a new position is no new version.
func makeOutputFolder(dir string) error {
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, folders.OutputMark), nil, 0o666)
}

func describeMoves(p *position.Position) string {
	if len(p.Right) > 0 {
		return "only " + strings.Join(p.Right, " or ") + " is right"
	}
	return strings.Join(p.Wrong, " or ") + " is wrong"
}
