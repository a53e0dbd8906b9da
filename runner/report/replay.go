package report

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/arena/replay"
	"github.com/botarena/botarena/internal/display"
	"github.com/botarena/botarena/internal/table"
	"github.com/botarena/botarena/rules"
)

// maxListed is the most events and faults that a summary lists. It keeps the last.
const maxListed = 20

// Replay writes a match's result, its events and its final position. If a bot was at
// fault, it goes on to show that turn as [Tick] does.
func Replay(w io.Writer, match *replay.Replay) error {
	var out strings.Builder
	fmt.Fprintf(&out, "%s: %s, seed %d, %s: %s\n\n", match.Match, match.Variant.Game, match.Seed, display.Count(match.Ticks, "tick", "ticks"), verdict(match))
	if err := seatTable(&out, match); err != nil {
		return err
	}
	out.WriteString("\n")
	if match.Refereed() {
		_, err := io.WriteString(w, display.Printable(out.String()+replay.Output("referee", match.Records[0].Log)))
		return err
	}
	playback := match.Play()
	var lines []string
	for !playback.Ended() {
		frame, err := match.Next(playback)
		if err != nil {
			return err
		}
		for _, line := range append(faultLines(match, frame), eventLines(match, frame)...) {
			lines = append(lines, fmt.Sprintf("tick %d: %s", frame.Tick, line))
		}
	}
	if match.AtTickLimit(playback) {
		lines = append(lines, fmt.Sprintf("tick %d: the tick limit, at which the seats are ranked as they stand", match.Ticks))
	}

	if skipped := len(lines) - maxListed; skipped > 0 {
		lines = append([]string{fmt.Sprintf("(%s before these)", display.Count(skipped, "event", "events"))}, lines[skipped:]...)
	}
	for _, line := range lines {
		out.WriteString(line + "\n")
	}
	out.WriteString("\n" + playback.Draw())
	if _, err := io.WriteString(w, display.Printable(out.String())); err != nil {
		return err
	}
	if fault := worstFault(match); fault != nil && match.Ticks > 0 {
		fmt.Fprintln(w)
		return Tick(w, match, fault.Tick, false)
	}
	return nil
}

func verdict(match *replay.Replay) string {
	var first []string
	for side, name := range match.Sides() {
		if match.Standings[side].Rank == 1 {
			first = append(first, name)
		}
	}
	if len(first) == 1 {
		return first[0] + " wins"
	}
	return "a draw between " + strings.Join(first, " and ")
}

func seatTable(w io.Writer, match *replay.Replay) error {
	t := table.New("Seat", "Bot", "Rank", "Score", "Mean time", "Slowest", "Fault")
	for seat, standing := range match.Standings {
		record, fault := &match.Records[seat], "none"
		if verdict := record.Verdict(); verdict != nil {
			fault = string(verdict.Kind)
		}
		total, slowest := record.Times()
		mean, longest := duration(total/time.Duration(max(record.Moves, 1))), duration(slowest)
		if match.Ticks == 0 {
			mean, longest = "·", "·"
		}
		if record.Pruned {
			mean, longest, fault = "pruned", "pruned", "pruned"
		}
		t.Add(seat, match.Bots[seat], standing.Rank, standing.Score, table.Figure(mean), table.Figure(longest), fault)
	}
	return t.Write(w, Table)
}

func duration(d time.Duration) string {
	if d < arena.MinTimed {
		return "<0.01 ms"
	}
	return fmt.Sprintf("%.2f ms", d.Seconds()*1000)
}

// worstFault returns a forfeit if there was one, or else any fault, or nil.
func worstFault(match *replay.Replay) (worst *arena.Fault) {
	for seat := range match.Records {
		if fault := match.Records[seat].Verdict(); fault != nil && (worst == nil || fault.Forfeit && !worst.Forfeit) {
			worst = fault
		}
	}
	return worst
}

func faultLines(match *replay.Replay, frame replay.Frame) (lines []string) {
	for _, move := range frame.Moves {
		if move.Fault != nil {
			lines = append(lines, match.Bots[move.Seat]+": "+display.Fault(*move.Fault))
		}
	}
	return lines
}

func eventLines(match *replay.Replay, frame replay.Frame) (lines []string) {
	for _, event := range frame.Events {
		line := match.Bots[event.Seat] + ": " + event.Kind
		if event.By != rules.Nobody && event.By != event.Seat {
			line += ", by " + match.Bots[event.By]
		}
		lines = append(lines, line)
	}
	return lines
}

// Tick draws the position that the bots were given on a tick, and says what each
// replied, how long it took and what it logged. The input of a bot at fault is shown
// too, and with allInputs that of every bot. The match's last tick is its final position.
func Tick(w io.Writer, match *replay.Replay, tick int, allInputs bool) error {
	if err := match.Playable(); err != nil {
		return err
	}
	playback := match.Play()
	if err := playback.Seek(tick); err != nil {
		return err
	}
	var out strings.Builder
	fmt.Fprintf(&out, "%s, tick %d of %d\n\n%s", match.Match, tick, match.Ticks, playback.Draw())
	views := make([][]byte, len(match.Bots))
	for seat := range playback.Sim.Acting().All() {
		views[seat] = playback.Sim.AppendView(nil, seat, rules.JSON)
	}
	frame, err := match.Next(playback)
	if err != nil {
		return err
	}
	for _, move := range frame.Moves {
		if !allInputs && move.Fault == nil {
			views[move.Seat] = nil
		}
		writeMove(&out, match, move, tick, views[move.Seat])
	}
	if events := eventLines(match, frame); len(events) > 0 {
		fmt.Fprintf(&out, "\nThen: %s\n", strings.Join(events, "; "))
	}
	_, err = io.WriteString(w, display.Printable(out.String()))
	return err
}

func writeMove(out *strings.Builder, match *replay.Replay, move replay.Move, tick int, view []byte) {
	field := func(label, text string) {
		text = strings.TrimRight(text, "\r\n")
		if text != "" {
			fmt.Fprintf(out, "  %-8s%s\n", label+":", strings.ReplaceAll(text, "\n", "\n"+strings.Repeat(" ", 10)))
		}
	}
	fmt.Fprintf(out, "\nSeat %d, %s\n", move.Seat, match.Bots[move.Seat])
	if view != nil {
		field("input", fmt.Sprintf(`{"type":"turn","tick":%d,"view":%s}`, tick, view))
	}
	reply := string(move.Action)
	if move.Fault != nil {
		reply = move.Fault.Reply
	}
	if reply == "" {
		reply = "none"
	}
	field("reply", reply)
	took := "pruned"
	if move.Micros != nil {
		took = duration(time.Duration(*move.Micros) * time.Microsecond)
	}
	field("time", took)
	if move.Fault != nil {
		field("fault", display.Fault(*move.Fault))
	}
	record := &match.Records[move.Seat]
	if record.LogCut && !slices.ContainsFunc(record.Log, func(entry arena.LogEntry) bool { return entry.Tick < tick && entry.Source != arena.FromMarks }) {
		field("note", fmt.Sprintf("only the last %d KiB of its log were kept", arena.MaxLog>>10))
	}
	for _, entry := range move.Log {
		field(string(entry.Source), entry.Text)
	}
}
