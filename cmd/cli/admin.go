package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/botarena/botarena/internal/contest"
	"github.com/botarena/botarena/internal/table"
	"github.com/botarena/botarena/leaderboard"
)

func adminCommand() *cobra.Command {
	roster := contestCommand("roster FILE", "Make an account for each team in a CSV file, and print their tokens as CSV",
		"teams.csv > tokens.csv", namedArgs, importRoster)
	roster.Long = roster.Short + ".\n\nFILE needs a column called Team, Name or Student, or two called First name and Last name.\nNames that have an account get no token, and are listed on stderr."
	admin := group("admin", "Run a contest's accounts and bots, and look after the database",
		"  botarena admin invite 10\n  botarena admin status\n  botarena admin backup monday.db",
		contestCommand("status", "Show the contest's phase, accounts and bots", "", cobra.NoArgs, printStatus),
		contestCommand("invite [COUNT]", "Print links with which newcomers sign up", "10", cobra.MaximumNArgs(1), printInvitations),
		contestCommand("link ACCOUNT", `Print a link that signs an account in once; the first is "admin"`, "admin", namedArgs, printLink),
		roster, backupCommand(), pruneCommand())
	admin.Long = admin.Short + `.

Each command works on --db, whether or not it is being served. All but backup and prune
need a contest, which "botarena init contest" and "botarena serve contest.toml" start.`
	for _, command := range contest.Commands() {
		example := strings.Join([]string{"ada", "Ada"}[:len(command.Args)], " ")
		admin.AddCommand(contestCommand(strings.Join(append([]string{command.Name}, command.Args...), " "), command.Help, example, namedArgs,
			func(cmd *cobra.Command, a *contest.Admin, args []string) error {
				return command.Do(cmd.Context(), a, args)
			}))
	}
	return admin
}

// adminAction is what a command does with its arguments.
type adminAction func(cmd *cobra.Command, a *contest.Admin, args []string) error

// contestCommand works on a contest's database, whether or not it is being served.
func contestCommand(use, short, exampleArg string, args cobra.PositionalArgs, do adminAction) *cobra.Command {
	var database string
	cmd := &cobra.Command{
		Use: use, Short: short, Args: args,
		RunE: func(cmd *cobra.Command, args []string) error {
			return withLedger(cmd.Context(), database, func(ledger *leaderboard.Ledger) error {
				if _, err := ledger.Contest(cmd.Context()); err != nil {
					return err
				}
				return do(cmd, &contest.Admin{Ledger: ledger}, args)
			})
		},
	}
	cmd.Example = strings.TrimRight("  botarena admin "+cmd.Name()+" "+exampleArg, " ")
	databaseFlag(cmd, &database)
	return cmd
}

func printStatus(cmd *cobra.Command, a *contest.Admin, _ []string) error {
	status, err := a.Status(cmd.Context())
	if err != nil {
		return err
	}
	members, err := a.Members(cmd.Context())
	if err != nil {
		return err
	}
	summary := status.Name + " is " + status.Phase
	if status.Paused {
		summary += ", and paused"
	}
	for _, fact := range [][2]string{
		{"Playoff", status.PlayoffState}, {"Cause", status.PlayoffFailure}, {"Champion", strings.Join(status.Champions, " and ")},
	} {
		if fact[1] != "" {
			summary += ". " + fact[0] + ": " + fact[1]
		}
	}
	if !status.Deadline.IsZero() {
		summary += ". Deadline: " + status.Deadline.Format(time.RFC1123)
	}
	say(cmd, "%s.\n", summary)
	list := table.New("Name", "Account", "Bot", "State", "Latest")
	for _, member := range members {
		role := "-"
		if member.Admin {
			role = "admin"
		} else if member.Account {
			role = "entrant"
		}
		list.Add(member.Name, role, member.Kind, member.State, member.Latest)
	}
	return list.Write(cmd.OutOrStdout(), table.Text)
}

func printInvitations(cmd *cobra.Command, a *contest.Admin, args []string) error {
	count, err := strconv.Atoi(cmp.Or(optional(args), "1"))
	if err != nil {
		return usagef("COUNT must be a number, not %q; newcomers choose their own names", args[0])
	}
	links, err := a.Invite(cmd.Context(), count)
	printSecrets(cmd.OutOrStdout(), links)
	return err
}

func printLink(cmd *cobra.Command, a *contest.Admin, args []string) error {
	links, err := a.Link(cmd.Context(), args[0])
	printSecrets(cmd.OutOrStdout(), links)
	return err
}

func printSecrets(out io.Writer, issued []contest.Issued) {
	for _, one := range issued {
		fmt.Fprintln(out, one.Secret)
	}
}

func importRoster(cmd *cobra.Command, a *contest.Admin, args []string) error {
	file, err := os.Open(args[0])
	if err != nil {
		return err
	}
	defer file.Close()
	roster, err := a.ImportRoster(cmd.Context(), file)
	if err != nil {
		return err
	}
	if len(roster.Skipped) > 0 {
		note(cmd, "These have an account already, and got no token: %s", strings.Join(roster.Skipped, ", "))
	}
	_, err = cmd.OutOrStdout().Write(roster.CSV())
	return err
}
