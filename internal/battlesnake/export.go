package battlesnake

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/arena/replay"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/snake"
)

// usualTimeout is Battlesnake's own limit. It stands in where a replay does not hold the match's.
const usualTimeout = 500 * time.Millisecond

// Export writes a match as "battlesnake play --output" does: a line for the game, a
// request for each turn, and the result.
func Export(w io.Writer, match *replay.Replay) error {
	if err := match.Playable(); err != nil {
		return err
	}
	id := uuid.NewSHA1(uuid.Nil, fmt.Appendf(nil, "%s %d %d", match.Match, match.Seed, match.Checksum))
	t, err := newTranslator(match.Variant, id, match.Bots, cmp.Or(match.Move, usualTimeout))
	if err != nil {
		return fmt.Errorf("%s: %w", match.Match, err)
	}
	infos := make([]seatInfo, len(match.Bots))
	for seat, record := range match.Records {
		infos[seat].look.Colour = record.Colour
	}
	out := bufio.NewWriter(w)
	fmt.Fprintf(out, "%s\n", t.request.Game)
	for frame, err := range match.Frames() {
		if err != nil {
			return err
		}
		t.load(frame.View, infos)
		you := max(0, slices.IndexFunc(t.view.Snakes, func(s snake.Snake) bool { return s.Alive }))
		fmt.Fprintf(out, "%s\n", t.appendBody(nil, you))
		for _, move := range frame.Moves {
			info := &infos[move.Seat]
			info.latency, info.shout = -1, shoutIn(move.Log)
			if move.Micros != nil {
				info.latency = time.Duration(*move.Micros) * time.Microsecond
			}
		}
	}
	fmt.Fprintf(out, "%s\n", rules.JSON.Append(nil, t.result(match.Standings)))
	return out.Flush()
}

func shoutIn(log []arena.LogEntry) string {
	for _, entry := range log {
		if entry.Source == FromShout {
			return strings.TrimSuffix(entry.Text, "\n")
		}
	}
	return ""
}

type result struct {
	WinnerID   string `json:"winnerId"`
	WinnerName string `json:"winnerName"`
	IsDraw     bool   `json:"isDraw"`
}

// result follows the standings. A snake that played alone neither wins nor draws.
func (t *translator) result(standings []rules.Standing) *result {
	first := func(standing rules.Standing) bool { return standing.Rank == 1 }
	winner := slices.IndexFunc(standings, first)
	if len(standings) == 1 || winner < 0 {
		return &result{}
	}
	if slices.ContainsFunc(standings[winner+1:], first) {
		return &result{IsDraw: true}
	}
	return &result{WinnerID: t.snakes[winner].ID, WinnerName: t.snakes[winner].Name}
}
