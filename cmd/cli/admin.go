package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/botarena/botarena/internal/contest"
	"github.com/botarena/botarena/leaderboard"
)

func adminCommand() *cobra.Command {
	roster := contestCommand("roster FILE", "Make an account for each team in a CSV file, and print their tokens as CSV",
		"teams.csv > tokens.csv", namedArgs, enrol)
	roster.Long = roster.Short + ".\n\nFILE needs a column called Team, Name or Student, or two called First name and Last name.\nTeams that have an account are passed over."
	admin := group("admin", "Run a contest's accounts and bots, and look after the database",
		"  botarena admin invite 10\n  botarena admin status\n  botarena admin backup monday.db",
		contestCommand("status", "Show the contest's phase, accounts and bots", "", cobra.NoArgs, printStatus),
		contestCommand("invite [COUNT]", "Print links with which newcomers sign up", "10", cobra.MaximumNArgs(1), printInvitations),
		contestCommand("link ACCOUNT", `Print a link that signs an account in once; the first is "admin"`, "admin", namedArgs, printLink),
		roster, backupCommand(), pruneCommand())
	admin.Long = admin.Short + `.

Each command works on --db, whether or not it is being served. All but backup and prune
need a contest, which "botarena init contest" and "botarena serve contest.toml" start.`
	for _, order := range contest.Commands() {
		example, args := "", cobra.NoArgs
		if order.Subject != "" {
			example, args = "ada", namedArgs
		}
		admin.AddCommand(contestCommand(strings.TrimSpace(order.Name+" "+order.Subject), order.Help, example, args,
			func(ctx context.Context, o *contest.Admin, name string, _ io.Writer) error {
				return order.Do(ctx, o, name)
			}))
	}
	return admin
}

// adminAction is what a command does with its one argument, which may be empty.
type adminAction func(ctx context.Context, o *contest.Admin, arg string, out io.Writer) error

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
				return do(cmd.Context(), &contest.Admin{Ledger: ledger}, optional(args), cmd.OutOrStdout())
			})
		},
	}
	cmd.Example = strings.TrimRight("  botarena admin "+cmd.Name()+" "+exampleArg, " ")
	databaseFlag(cmd, &database)
	return cmd
}

func printStatus(ctx context.Context, o *contest.Admin, _ string, out io.Writer) error {
	status, err := o.Status(ctx)
	if err != nil {
		return err
	}
	lines, err := o.Members(ctx)
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "%s is %s", status.Name, status.Phase)
	if status.Paused {
		fmt.Fprint(out, ", and paused")
	}
	if !status.Deadline.IsZero() {
		fmt.Fprint(out, ". Deadline: ", status.Deadline.Format(time.RFC1123))
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, ".\n\nName\tAccount\tBot\tState\tLatest")
	for _, line := range lines {
		role := "-"
		if line.Admin {
			role = "admin"
		} else if line.Account {
			role = "entrant"
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", line.Name, role, line.Kind, line.State, line.Latest)
	}
	return table.Flush()
}

func printInvitations(ctx context.Context, o *contest.Admin, word string, out io.Writer) (err error) {
	count := 1
	if word != "" {
		if count, err = strconv.Atoi(word); err != nil {
			return usagef("COUNT must be a number, not %q; newcomers choose their own names", word)
		}
	}
	links, err := o.Invite(ctx, count)
	printSecrets(out, links)
	return err
}

func printLink(ctx context.Context, o *contest.Admin, account string, out io.Writer) error {
	links, err := o.Link(ctx, account)
	printSecrets(out, links)
	return err
}

func printSecrets(out io.Writer, issued []contest.Issued) {
	for _, one := range issued {
		fmt.Fprintln(out, one.Secret)
	}
}

func enrol(ctx context.Context, o *contest.Admin, path string, out io.Writer) error {
	roster, err := os.Open(path)
	if err != nil {
		return err
	}
	defer roster.Close()
	tokens, err := o.ImportRoster(ctx, roster)
	if err != nil {
		return err
	}
	return contest.WriteTokens(out, tokens)
}
