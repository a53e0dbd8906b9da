// Package progress tells a person how a run is going: with a bar on a terminal, and otherwise in plain lines.
package progress

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"

	"github.com/botarena/botarena/internal/display"
	"github.com/botarena/botarena/internal/words"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/runner"
	"github.com/botarena/botarena/runner/format"
)

// plainEvery is the least time between two lines of progress in a pipe.
const plainEvery = time.Second

// Printer shows the events of one run.
type Printer struct {
	// HideCount leaves out the bar and the running count of matches.
	HideCount bool
	// Program begins the commands that it suggests.
	Program string

	out      io.Writer
	database string
	// ref names the run once it has begun.
	ref             string
	played, planned int64
	// status is the format's own line.
	status  string
	endless bool
	// displaced says that the database has gone. That error has its own advice on resuming.
	displaced bool
	// resumedAt is how many matches were played before, which say nothing of the time left.
	resumedAt int64
	bar       *progressbar.ProgressBar
	lastLine  time.Time
}

// New returns a printer. The commands that it suggests name the database.
func New(out io.Writer, database string) *Printer {
	return &Printer{Program: "botarena", out: out, database: database}
}

// Notify is for [runner.Options].
func (p *Printer) Notify(event runner.Event) {
	switch e := event.(type) {
	case runner.Began:
		p.begin(e)
	case runner.Notice:
		p.Say("%s", e)
	case runner.Invited:
		p.Say("Waiting up to %v for %s to connect to %s", e.Wait, e.Bot, e.URL)
	case runner.Presence:
		if e.Connected {
			p.Say("%s has connected.", e.Bot)
		} else {
			p.Say("%s has disconnected.", e.Bot)
		}
	case runner.Faulted:
		p.Say("%s, match %d, tick %d: %s\n  See: %s", e.Bot, e.Match, e.Fault.Tick, display.Fault(e.Fault), p.showCommand(e.Match))
	case runner.Voided:
		p.Say("Match %d is void: %v\n%s", e.Match, e.Cause, e.Detail)
	case runner.Stored:
		p.advance(e)
	case runner.Halted:
		p.displaced = errors.Is(e.Cause, leaderboard.ErrDisplaced)
	}
}

func (p *Printer) begin(e runner.Began) {
	t := e.Tournament
	if !t.Finished.IsZero() {
		p.Say("%s is finished and nothing has changed, so these are its stored standings. --fresh plays it again.", t.Ref())
		return
	}
	p.ref, p.played, p.planned, p.resumedAt, p.lastLine = t.Ref(), t.Played, t.Planned, t.Played, time.Now()
	if len(e.Changes) > 0 {
		p.Say("A new run, since %s.", strings.Join(e.Changes, "; "))
	}
	p.endless = e.Endless
	if p.endless {
		p.Say("Playing the ladder %s until it is stopped. \"%s standings\" shows it.", t.Ref(), p.Program)
		return
	}
	upTo, barWidth := "", 30
	if e.MayStop {
		// The status says more than a bar towards a total that is seldom reached.
		upTo, barWidth = "up to ", 1
	}
	switch {
	case t.Played > 0:
		p.Say("Resuming %s: %d of %s%d matches are played.", t.Ref(), t.Played, upTo, t.Planned)
	case runner.Format(t).Kind == format.KindTune:
		p.Say("Tuning in %s: %s of %s.", t.Ref(), display.Count(t.Planned, "match", "matches"), t.Pool.Game)
	default:
		p.Say("Playing %s: %s%s of %s between %s.", t.Ref(), upTo, display.Count(t.Planned, "match", "matches"),
			t.Pool.Game, display.Count(len(t.Entrants), "bot", "bots"))
	}
	if !p.HideCount && display.IsTerminal(p.out) && t.Planned > t.Played {
		p.bar = progressbar.NewOptions64(t.Planned-t.Played, progressbar.OptionSetWriter(p.out), progressbar.OptionSetWidth(barWidth),
			progressbar.OptionSetDescription(p.count()), progressbar.OptionSetRenderBlankState(true),
			progressbar.OptionSetPredictTime(!e.MayStop), progressbar.OptionClearOnFinish())
	}
}

func (p *Printer) count() string {
	if p.endless {
		return fmt.Sprintf("%d matches, %s", p.played, p.status)
	}
	count := fmt.Sprintf("%d/%d matches", p.played, p.planned)
	if p.status != "" && p.played < p.planned {
		count += ", " + display.Printable(p.status)
	}
	return count
}

func (p *Printer) advance(e runner.Stored) {
	if p.bar != nil && e.Planned != p.planned {
		p.bar.ChangeMax64(max(e.Planned-p.resumedAt, 1))
	}
	p.played, p.planned, p.status = e.Played, e.Planned, e.Status
	if p.HideCount {
		return
	}
	if p.bar != nil {
		p.bar.Describe(p.count())
		_ = p.bar.Set64(p.played - p.resumedAt)
	} else if time.Since(p.lastLine) >= plainEvery || p.endless && p.played == p.planned {
		p.lastLine = time.Now()
		p.Say("%s", p.count())
	}
}

// Say prints a line, above the bar if there is one, with control characters made harmless.
func (p *Printer) Say(format string, args ...any) {
	if p.bar != nil {
		_ = p.bar.Clear()
		defer p.bar.RenderBlank() //nolint:errcheck // a bar that cannot be drawn does no harm
	}
	fmt.Fprintln(p.out, display.Printable(fmt.Sprintf(format, args...)))
}

func (p *Printer) showCommand(match int64) string {
	command := p.Program + " replay show " + words.Join(fmt.Sprintf("%s/%d", p.ref, match))
	if p.database != runner.DefaultDatabase {
		command += " --db " + words.Join(p.database)
	}
	return command
}

// Close removes the bar, and says how to resume a run that has not finished.
func (p *Printer) Close(finished bool) {
	if p.bar != nil {
		_ = p.bar.Clear()
		p.bar = nil
	}
	if !finished && p.ref != "" && !p.displaced {
		stored := display.Count(p.played, "match", "matches")
		if p.planned > 0 && !p.endless {
			stored = fmt.Sprintf("%d of %d matches", p.played, p.planned)
		}
		p.Say("%s has stopped, with %s stored. The same command resumes it.", p.ref, stored)
	}
}
