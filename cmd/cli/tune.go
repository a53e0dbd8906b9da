package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/botarena/botarena/internal/display"
	"github.com/botarena/botarena/internal/table"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/runner/config"
	"github.com/botarena/botarena/runner/format"
)

const tuneHelp = `Find the best values for a bot's parameters, within the ranges that CONFIG gives them:

  [[bot]]
  name = "mine"
  command = "./bot --depth {depth}"
  params = { depth = { min = 1, max = 8 }, greed = { min = 0.0, max = 2.0, start = 1.0 } }

The bot plays against the config's other bots, or against itself if there are none. The last
tenth of the matches test the result against the start. It ends with a line to paste.

The same command resumes a search that was stopped, and a higher --budget takes it further.
None of its matches counts on a leaderboard.`

// tuningRun is the command line of tune.
type tuningRun struct {
	tournamentRun
	budget   int
	bot      string
	selfPlay bool
}

func tuneCommand(games gameList) *cobra.Command {
	var r tuningRun
	r.site.Games = games
	cmd := &cobra.Command{
		Use:   "tune CONFIG",
		Short: "Find the best values for a bot's parameters",
		Long:  tuneHelp,
		Example: `  botarena tune tune.toml --budget 4000
  botarena tune {game}.toml --self-play --json
  botarena tune tune.toml --listen 127.0.0.1:7070    # and watch each parameter's path`,
		Args:              namedArgs,
		ValidArgsFunction: cobra.FixedCompletions([]string{"toml"}, cobra.ShellCompDirectiveFilterFileExt),
		RunE:              r.run,
	}
	flags := cmd.Flags()
	flags.IntVar(&r.budget, "budget", 0, "the `matches` to play, the final test included (default: the config's, or 10000)")
	flags.StringVar(&r.bot, "bot", "", "the `name` of the bot to tune, if several have ranges")
	flags.BoolVar(&r.selfPlay, "self-play", false, "leave the config's other bots out")
	setFlag(cmd, &r.settings)
	r.register(cmd, "print the values, the number of matches and the test as JSON")
	return cmd
}

func (r *tuningRun) run(cmd *cobra.Command, args []string) error {
	if cmd.Flags().Changed("budget") && (r.budget < format.LeastTuneBudget || r.budget > format.MaxMatches) {
		return usagef("--budget must be from %d to %d matches, not %d", format.LeastTuneBudget, format.MaxMatches, r.budget)
	}
	tournament, err := r.load(args[0], r.makeTuning)
	if err != nil {
		// These keys need not be in the file.
		return renameKeys(err, "format.kind", "", "format.candidate", "--bot")
	}
	if r.selfPlay {
		tournament.Bots = slices.DeleteFunc(tournament.Bots, func(b config.Bot) bool { return !tournament.Tunes(b) })
	}
	standings, err := r.play(cmd, tournament)
	if err != nil {
		return err
	}
	run, stage, err := r.storedStage(cmd.Context(), standings)
	if err != nil {
		return err
	} else if stage.Tuning == nil || stage.Tuning.Test == nil {
		return fmt.Errorf("%s holds no result; use --fresh to play it again", run.Ref())
	}
	defer r.sayHowToWatch(cmd)
	return r.print(cmd.OutOrStdout(), run, stage, tournament.Bots[slices.IndexFunc(tournament.Bots, tournament.Tunes)])
}

// makeTuning turns any tournament into a search. That gets a name of its own, so that neither interrupts the other.
func (r *tuningRun) makeTuning(t *config.Tournament) {
	if !t.IsTuning() {
		t.Name, t.Format, t.Contest = t.Name+"-tune", format.Config{Kind: format.KindTune, Opening: t.Format.Opening}, nil
		if t.HasOpenings() {
			t.Format.Opening = cmp.Or(t.Format.Opening, defaultOpening)
		}
	}
	t.Format.Budget, t.Format.Candidate = cmp.Or(r.budget, t.Format.Budget), cmp.Or(r.bot, t.Format.Candidate)
}

func (r *tuningRun) print(out io.Writer, t *leaderboard.Tournament, stage format.Stage, spec config.Bot) error {
	tuning, values := stage.Tuning, map[string]float64{}
	shown := table.New("Parameter", "Start", "Best", "Range")
	var atEdge []string
	for _, p := range tuning.Params {
		values[p.Name] = p.Value
		shown.Add(p.Name, plainNumber(p.Start), plainNumber(p.Value), plainNumber(p.Min)+" to "+plainNumber(p.Max))
		if (p.Value == p.Min || p.Value == p.Max) && !(p.Whole && p.Max-p.Min == 1) {
			atEdge = append(atEdge, p.Name)
		}
	}
	line := paramsLine(spec, values)
	if r.asJSON {
		return json.NewEncoder(out).Encode(map[string]any{
			"run": t.Ref(), "bot": tuning.Bot, "params": values, "matches": t.Played, "test": tuning.Test, "status": stage.Status, "line": line,
		})
	}
	if err := shown.Write(out, table.Text); err != nil {
		return err
	}
	text := "\n" + stage.Status + "\n"
	if len(atEdge) > 0 {
		text += "At an end of the range, so a better value may lie beyond it: " + strings.Join(atEdge, ", ") + ".\n"
	}
	switch tuning.Test.Verdict {
	case format.TunedStronger:
		text += "Paste this in place of the params of " + tuning.Bot + ":\n"
	case format.TunedWeaker:
		text += "Keep the params of " + tuning.Bot + " as they are, or go on with a higher --budget. It found:\n"
	default:
		text += "A higher --budget goes on from here. The best guess for " + tuning.Bot + " is:\n"
	}
	_, err := fmt.Fprintln(out, display.Printable(text+"\n"+line))
	return err
}

func plainNumber(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }

// paramsLine returns a bot's params as TOML, with new values to start from.
func paramsLine(spec config.Bot, values map[string]float64) string {
	// A number with no decimal point would be read as a whole one.
	decimal := func(value float64) string {
		if text := plainNumber(value); strings.Contains(text, ".") {
			return text
		}
		return plainNumber(value) + ".0"
	}
	ranges := spec.Params.Ranges()
	var members []string
	for _, name := range slices.Sorted(maps.Keys(spec.Params)) {
		text, _ := json.Marshal(spec.Params[name]) // text, a whole number or a truth value is the same in TOML
		if r, isRange := ranges[name]; isRange {
			number := decimal
			if r.Whole {
				number = plainNumber
			}
			text = fmt.Appendf(nil, "{ min = %s, max = %s, start = %s }", number(r.Min), number(r.Max), number(values[name]))
		} else if value, isReal := spec.Params[name].(float64); isReal {
			text = []byte(decimal(value))
		}
		members = append(members, name+" = "+string(text))
	}
	return "params = { " + strings.Join(members, ", ") + " }"
}
