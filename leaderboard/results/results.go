// Package results reads results that were played elsewhere, and rates them. It keeps only
// totals, so a file may be of any length.
package results

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	encodings "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"

	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/leaderboard/rating"
)

// The limits of a file.
const (
	MaxBots      = 2000
	maxSeats     = 64
	maxNameBytes = 200
	maxRowBytes  = 1 << 20
	// maxCount is the largest number of games in one cell.
	maxCount = 1_000_000_000
)

// Results is the sum of a file.
type Results struct {
	rows   []leaderboard.Row
	index  map[string]int
	totals rating.Totals
	// options says how many seats a match has, and whether the file gives their order.
	options       rating.Options
	matches, void int64
}

// Read reads CSV of pair totals or of single games, or JSON lines of matches, as UTF-8 or
// as UTF-16 with a byte order mark. An error names the line at fault.
func Read(file io.Reader) (*Results, error) {
	text := decoded(file)
	r := &Results{index: map[string]int{}}
	start, err := text.Peek(text.Size())
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	read := r.readCSV
	if bytes.HasPrefix(bytes.TrimSpace(start), []byte("{")) {
		read = r.readJSONL
	}
	if err := read(text); err != nil {
		return nil, err
	}
	if r.matches == r.void {
		return nil, errors.New("it holds no results")
	}
	return r, nil
}

func decoded(file io.Reader) *bufio.Reader {
	return bufio.NewReaderSize(transform.NewReader(file, encodings.BOMOverride(transform.Nop)), maxRowBytes)
}

var errLongRow = fmt.Errorf("it is longer than the limit of %d bytes", maxRowBytes)

func atLine(line int, err error) error { return fmt.Errorf("line %d: %w", line, err) }

// seat returns the numbers of the bots in one match, and enters those that are new.
func (r *Results) seat(names ...string) ([]int, error) {
	if len(names) < 2 || len(names) > maxSeats {
		return nil, fmt.Errorf("a match needs from 2 to %d bots, not %d", maxSeats, len(names))
	}
	if r.options.Seats != 0 && len(names) != r.options.Seats {
		return nil, fmt.Errorf("this match has %d seats and earlier ones have %d; rate each size apart", len(names), r.options.Seats)
	}
	r.options.Seats = len(names)
	bots := make([]int, len(names))
	for i, name := range names {
		name = cleanName(name)
		bot, known := r.index[name]
		if !known {
			if err := r.checkNew(name); err != nil {
				return nil, err
			}
			bot, r.index[name] = len(r.rows), len(r.rows)
			r.rows = append(r.rows, leaderboard.Row{Name: name})
		}
		if bots[i] = bot; slices.Contains(bots[:i], bot) {
			return nil, fmt.Errorf("%q plays itself; give each copy its own name, or remove the row", name)
		}
	}
	return bots, nil
}

func cleanName(name string) string { return norm.NFC.String(strings.Join(strings.Fields(name), " ")) }

func (r *Results) checkNew(name string) error {
	switch {
	case name == "":
		return errors.New("a bot's name is missing")
	case len(name) > maxNameBytes:
		return fmt.Errorf("the name %.20q… is longer than the limit of %d bytes", name, maxNameBytes)
	case !utf8.ValidString(name):
		return fmt.Errorf("the name %q is not UTF-8; save the file as \"CSV UTF-8\"", name)
	case strings.ContainsFunc(name, unicode.IsControl):
		return fmt.Errorf("the name %q has a control character; remove it", name)
	case len(r.rows) == MaxBots:
		return fmt.Errorf("%q is one bot over the limit of %d", name, MaxBots)
	}
	return nil
}

func (r *Results) addVoid() {
	r.matches++
	r.void++
}

// addMatch counts a match, and returns its bots' numbers.
func (r *Results) addMatch(names []string, ranks []int) ([]int, error) {
	bots, err := r.seat(names...)
	if err != nil {
		return nil, err
	}
	r.matches++
	r.totals.Add(bots, ranks, false)
	match := leaderboard.Match{Seats: make([]leaderboard.Seat, len(bots))}
	for seat, rank := range ranks {
		match.Seats[seat].Rank = rank
	}
	for seat, bot := range bots {
		switch row := &r.rows[bot]; match.Result(seat) {
		case "win":
			row.Wins++
		case "draw":
			row.Draws++
		default:
			row.Losses++
		}
	}
	return bots, nil
}

// addDuels counts games between two bots, from a's side.
func (r *Results) addDuels(a, b string, record leaderboard.Record) error {
	bots, err := r.seat(a, b)
	if err != nil {
		return err
	}
	pair, first, second := r.totals.Pair(bots[0], bots[1]), &r.rows[bots[0]], &r.rows[bots[1]]
	pair.Wins, first.Wins, second.Losses = pair.Wins+record.Wins, first.Wins+record.Wins, second.Losses+record.Wins
	pair.Draws, first.Draws, second.Draws = pair.Draws+record.Draws, first.Draws+record.Draws, second.Draws+record.Draws
	pair.Losses, first.Losses, second.Wins = pair.Losses+record.Losses, first.Losses+record.Losses, second.Wins+record.Losses
	r.matches += record.Wins + record.Draws + record.Losses
	return nil
}
