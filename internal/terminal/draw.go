package terminal

import (
	"cmp"
	"fmt"
	"image"
	"strconv"
	"strings"
	"time"

	"github.com/gdamore/tcell/v2"
	"github.com/rivo/uniseg"

	"github.com/botarena/botarena/rules/tui"
	"github.com/botarena/botarena/runner/room/wire"
)

const (
	sideWidth           = 25
	minWidth, minHeight = 40, 12
)

// draw puts the board on the left, the room on the right and the keys below.
func (r *room) draw() {
	r.screen.Clear()
	defer r.screen.Show()
	width, height := r.screen.Size()
	if width < minWidth || height < minHeight {
		out := textBox{r.screen, 0, 0, width, height}
		out.wrap(plain, fmt.Sprintf("Make this window at least %d by %d.", minWidth, minHeight))
		return
	}
	board := textBox{r.screen, 1, 1, width - sideWidth - 2, height - 2}
	left := width - sideWidth
	switch showing := r.round.framed && r.state.Room.Phase != wire.PhaseWaiting; {
	case showing && r.round.board != nil:
		left = r.round.board.draw(r.screen, image.Pt(left-1, height-1), r.mayAct()) + 1
	case showing && r.round.game == nil:
		board.wrap(plain, "The terminal cannot draw "+r.state.Room.Game+", which has no picture. Open the room's address in a browser.")
	case showing:
		space := image.Pt(left-1, 2*(height-1))
		r.shown = show(r.round.game.Paint(space), r.screen, space)
		left = r.shown.Dx() + 1
	case r.state.Room.Kind != "":
		r.invite(&board)
	}
	r.drawSide(&textBox{r.screen, left, 0, min(width-left, 2*sideWidth), height - 1})
	footer(r.screen, r.keys())
}

// invite fills the place of the board.
func (r *room) invite(out *textBox) {
	info := &r.state.Room
	if info.Kind == wire.KindEntrant {
		// Its address is a secret, and so is not shown.
		out.wrap(plain, "Press Enter when you are ready to play "+info.Game+".")
	} else {
		out.wrap(plain, "Others can come with a browser or botarena join:")
		for page := r.address.page(); page != ""; page = page[min(len(page), out.width):] {
			out.line(bold, page)
		}
	}
	if len(info.Results) > 0 && info.Phase == wire.PhaseWaiting {
		out.line(plain, "")
		out.line(bold, "Last round: "+r.outcome())
		r.drawResults(out)
	}
}

func (r *room) drawResults(out *textBox) {
	label := "score"
	out.put(min(out.width, sideWidth+wire.MaxName/2)-len(label), faint, label)
	out.line(plain, "")
	for _, result := range r.state.Room.Results {
		r.seatLine(out, result.Seat, plain, fmt.Sprintf("%d. %s", result.Rank, result.Name), strconv.FormatInt(result.Score, 10))
	}
}

// roundsWon is for the results, since a room that plays on never shows its seats at rest.
func (r *room) roundsWon() string {
	var winners []string
	for _, player := range r.state.Room.Seats {
		if player.Wins > 0 {
			winners = append(winners, fmt.Sprintf("%s %d", player.Name, player.Wins))
		}
	}
	if len(winners) == 0 {
		return ""
	}
	return "Rounds won: " + strings.Join(winners, ", ")
}

func (r *room) outcome() string {
	info, outcome := &r.state.Room, "A draw"
	if winners := info.Winners(); len(winners) > 0 && info.Teams > 0 {
		outcome = fmt.Sprintf("Team %d wins", winners[0].Seat%info.Teams+1)
	} else if winner := tui.At(info.Results, 0); winner.Rank != tui.At(info.Results, 1).Rank {
		outcome = winner.Name + " wins"
	}
	if info.Turns {
		return outcome
	}
	return fmt.Sprintf("%s after %.1f s", outcome, float64(info.RoundMS)/1000)
}

func (r *room) drawSide(out *textBox) {
	info := &r.state.Room
	out.line(bold, cmp.Or(info.Title, info.Game))
	switch {
	case r.conn == nil:
		out.line(plain.Foreground(tcell.ColorRed), "Connecting…")
	case time.Since(r.heard) > stallSilence:
		out.line(plain.Foreground(tcell.ColorRed), "No answer from the server")
	default:
		out.line(faint, fmt.Sprintf("ping %d ms, %d watching", r.ping.Milliseconds(), info.Watchers))
	}
	out.wrap(bold, r.headline())
	out.wrap(plain, info.Notice)
	if info.Forfeit != "" {
		out.wrap(plain.Foreground(tcell.ColorRed), "You forfeited: you "+info.Forfeit+".")
	}
	if time.Since(r.refusedAt) < refusalShown {
		out.wrap(plain.Foreground(tcell.ColorRed), r.refusal)
	}
	out.line(plain, "")
	if info.Phase == wire.PhaseResults {
		r.drawResults(out)
		out.wrap(plain, r.roundsWon())
	} else {
		r.drawSeats(out)
	}
	out.line(plain, "")
	if r.state.Host && !r.underWay() {
		for i, bot := range info.Bots {
			out.line(plain, fmt.Sprintf("%d adds %s", i+1, bot))
		}
		out.line(plain, "- removes a bot")
		out.line(plain, "")
	}
	if info.Phase != wire.PhaseWaiting {
		for _, event := range r.round.events {
			out.wrap(faint, describe(event, info.Seats, r.assets(r.state.Room.Game).Events))
		}
	}
}

func (r *room) drawSeats(out *textBox) {
	for seat, player := range r.state.Room.Seats {
		name, status, style := player.Name, "", plain.Bold(seat == r.state.You)
		if seat == r.state.You {
			name = "You: " + name
		}
		switch {
		case player.Kind == wire.SeatEmpty:
			name, style = "free", faint
		case player.Away:
			status = "away"
		case r.underWay() && r.round.game == nil:
			status = r.round.clock(seat)
		case r.underWay() && r.round.framed:
			var alive bool
			status, alive = r.round.game.Status(seat)
			if !alive {
				status, style = "out", faint
			}
		case player.Wins > 0:
			status = fmt.Sprintf("won %d", player.Wins)
		case player.Host:
			status = "host"
		}
		r.seatLine(out, seat, style, name, status)
	}
}

// seatLine cuts a long name, so that it cannot hide the status.
func (r *room) seatLine(out *textBox, seat int, style tcell.Style, name, status string) {
	names := *out
	names.width = min(out.width, sideWidth+wire.MaxName/2) - uniseg.StringWidth(status) - 1
	names.put(names.put(0, plain.Foreground(colour(tui.TeamColour(seat, r.state.Room.Teams))), "██ "), style, name)
	out.put(names.width+1, style, status)
	out.line(plain, "")
}

func (r *room) headline() string {
	info := &r.state.Room
	seconds := max(1, int((time.Until(r.phaseEnds)+time.Second-1)/time.Second))
	switch info.Phase {
	case wire.PhaseCountdown:
		return fmt.Sprintf("Starting in %d", seconds)
	case wire.PhasePlaying:
		if info.Turns {
			return r.whoseTurn()
		}
		doing := "Watching"
		if r.playing() {
			doing = "Playing"
		}
		return fmt.Sprintf("%s, %d s", doing, r.round.tick*info.TickMS/1000)
	case wire.PhaseResults:
		return r.outcome()
	case wire.PhaseWaiting:
		if free := len(info.Seats) - filled(info.Seats); free > 0 && info.Kind == wire.KindOpen {
			if r.state.Host {
				return fmt.Sprintf("Waiting for %d more, or for you to start", free)
			}
			return fmt.Sprintf("Waiting for %d more, or for the host to start", free)
		}
		return "Waiting"
	}
	return ""
}

// describe puts an event into the game's own words, if it has some.
func describe(event wire.Event, seats []wire.Seat, phrases map[string]string) string {
	by, whose := tui.At(seats, event.By).Name, "their own"
	if event.By != event.Seat {
		whose = by + "'s"
	}
	phrase := strings.NewReplacer("{by}", by, "{whose}", whose).Replace(phrases[event.Kind])
	return tui.At(seats, event.Seat).Name + " " + cmp.Or(phrase, "("+event.Kind+")")
}

func (r *room) keys() string {
	const leave = "Esc leave"
	switch info := &r.state.Room; {
	case r.playing() && r.round.board != nil:
		return r.round.board.keys() + "  " + leave
	case r.playing():
		return r.round.game.Keys() + "  You are white  " + leave
	case info.Kind == wire.KindEntrant:
		return "Enter ready for the next match  " + leave
	case info.Kind != wire.KindOpen:
		return leave
	case r.state.Queued:
		return "You get the next free seat  V only watch  " + leave
	case r.state.You == wire.NoSeat:
		return "Enter take a seat  " + leave
	case r.state.Host && !r.underWay():
		return "Enter start  V only watch  " + leave
	}
	return "You play in the next round  V only watch  " + leave
}
