package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/arena/replay"
	"github.com/botarena/botarena/internal/display"
	"github.com/botarena/botarena/runner"
	"github.com/botarena/botarena/runner/config"
	"github.com/botarena/botarena/runner/progress"
	"github.com/botarena/botarena/runner/report"
)

const playHelp = `Play one match and print its result. Nothing is stored or rated.

` + gameHelp + `
For a game that a referee of yours runs, it is referee:COMMAND.

Each BOT takes a seat, and is one of:

  NAME                    a built-in bot, such as {bots}
  "python3 bot.py"        a command
  mine                    a bot of a config in this folder, whose options and limits then apply
  mine@3, mine@prev       a stored version
  bot.wasm                a WASI module
  http://localhost:8000   a Battlesnake server
  codingame:COMMAND       a program written for CodinGame's Tron
  google2010:COMMAND      a program written for the 2010 Google AI Challenge
  human                   you, in a browser or a terminal

With --set teams=2 the seats alternate between the teams, or two BOTs fill a team each.

With --from there is no GAME: a stored match is played again, with its own seeds, clocks and
bots, or with a BOT for each seat. With --tick it goes on from there. MATCH is as in "replay show".

`

// singleMatch is the command line of play.
type singleMatch struct {
	matchFlags
	rematch
	site             siteFlags
	saveTo, database string
	debug, asJSON    bool
}

func playCommand(games gameList) *cobra.Command {
	m := singleMatch{matchFlags: matchFlags{games: games}}
	m.site.Games = games
	cmd := &cobra.Command{
		Use:   "play GAME BOT...",
		Short: "Play one match, with no config",
		Long:  playHelp + games.presetsHelp() + "\n\n" + games.optionsHelp(),
		Example: `  botarena play {game} "python3 bot.py" {bot}
  botarena play {game} human {bot}
  botarena play {game} ./new ./old --seed 7 --save match.replay
  botarena play --from 17
  botarena play --from 17 --tick 40 --seat mine human`,
		Args: m.checkArgs,
		RunE: m.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	m.matchFlags.register(cmd)
	seedFlag(cmd, &m.tournament.Seed, "the `number` from which all chance follows (default: drawn)")
	flags.IntVar(&m.tournament.Game.Players, "players", 0, "seats in a match in which each BOT fills a team (default: two for each)")
	m.rematch.register(cmd)
	flags.BoolVar(&m.asJSON, "json", false, "print the result as JSON")
	flags.StringVar(&m.saveTo, "save", "", "save the replay to this new `file`")
	flags.BoolVar(&m.debug, "debug", false, "stop the clock, for a debugger, and print what bots log as it comes")
	flags.BoolVar(&m.site.Paced, "watch", false, "show the match in a browser: wait for a viewer, and play at the game's own speed")
	m.site.register(cmd)
	databaseFlag(cmd, &m.database)
	return cmd
}

func (m *singleMatch) run(cmd *cobra.Command, args []string) error {
	game := storedGame{games: m.games, database: m.database}
	defer game.close()
	start, err := m.describe(cmd, &game, args)
	if err != nil {
		return err
	}
	// A match that a person has played cannot be had again.
	if _, err := os.Lstat(m.saveTo); err == nil {
		return errExists(m.saveTo)
	}
	if m.debug {
		if err := stopClock(cmd, &m.tournament); err != nil {
			return err
		}
	}
	match, err := playMatch(cmd, m.tournament, start, &m.site, runner.Options{Database: m.database})
	if err != nil {
		return err
	}
	if err := m.print(cmd.OutOrStdout(), match); err != nil || m.saveTo == "" {
		return err
	}
	return writeNewFile(m.saveTo, match.Write)
}

func (m *singleMatch) describe(cmd *cobra.Command, game *storedGame, args []string) (start runner.Start, err error) {
	if cmd.Flags().Changed("from") {
		return m.describeRematch(cmd, game, args)
	}
	m.tournament.Name = "play"
	if err = m.describeGame(args[0], args[1:]); err == nil {
		err = m.bots.add(&m.tournament, args[1:]...)
	}
	if err != nil {
		return start, usageError{err}
	}
	return start, nil
}

func (m *singleMatch) print(out io.Writer, match *replay.Replay) error {
	if !m.asJSON {
		err := report.Replay(out, match)
		if err == nil && m.original != nil {
			_, err = fmt.Fprintln(out, "\n"+display.Printable(m.course(match)))
		}
		return err
	}
	result := struct {
		replay.Header
		Faults [][]arena.Fault `json:"faults"`
	}{Header: match.Header()}
	for _, record := range match.Records {
		result.Faults = append(result.Faults, append([]arena.Fault{}, record.Faults...))
	}
	return json.NewEncoder(out).Encode(result)
}

// stopClock gives bots a day for everything, while they are told the usual time.
func stopClock(cmd *cobra.Command, tournament *config.Tournament) error {
	if tournament.Game.Referee != nil {
		return usagef("--debug: the referee keeps the bots' clocks; leave it out")
	}
	if slices.ContainsFunc(tournament.Bots, func(bot config.Bot) bool { return bot.Human }) {
		return usagef("--debug: a match with a person runs in real time; put a bot in that seat")
	}
	single, _ := tournament.OneMatch()
	usual, err := single.Check()
	if err != nil {
		return err
	}
	const day = 24 * time.Hour
	tournament.Limits.Start, tournament.Limits.FirstMove, tournament.Limits.Move = day, day, day
	cmd.SetContext(arena.WithDebug(cmd.Context(), arena.Debug{Move: usual.Limits.Move, Log: cmd.ErrOrStderr()}))
	return nil
}

// playMatch opens the site if somebody is to watch or play.
func playMatch(cmd *cobra.Command, tournament config.Tournament, start runner.Start, site *siteFlags, options runner.Options) (*replay.Replay, error) {
	// Naming an address is asking to watch.
	site.Paced = site.Paced || site.listen != "" && !hasGuests(tournament)
	if !site.Paced && !hasGuests(tournament) {
		return runner.PlayFrom(cmd.Context(), tournament, start, options)
	}
	served, err := site.open(cmd.Context(), "")
	if err != nil {
		return nil, err
	}
	defer served.close()
	if site.Paced {
		note(cmd, "Watch at %s", served.live(tournament))
	}
	options.Host, options.Notify = served, progress.New(cmd.ErrOrStderr(), "").Notify
	return runner.PlayFrom(cmd.Context(), tournament, start, options)
}
