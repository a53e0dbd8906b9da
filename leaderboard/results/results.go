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
	maxBots      = 2000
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
	// options says the most seats that a match has, and whether the file gives their order.
	options rating.Options
	// selfPlay counts the matches that were left out because a bot met itself.
	matches, void, selfPlay int64
	// guessed is what [Results.Guessed] returns.
	guessed string
}

// Read reads a table, PGN or JSON lines, as UTF-8 or as UTF-16 with a byte order mark. An
// error names the line at fault. Columns, each as "ROLE=TITLE", say which columns of a table
// to read where their titles do not.
func Read(file io.Reader, columns ...string) (*Results, error) {
	text := decoded(file)
	r := &Results{index: map[string]int{}}
	start, err := text.Peek(text.Size())
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	switch {
	case len(columns) == 0 && bytes.HasPrefix(bytes.TrimSpace(start), []byte("{")):
		err = r.readJSONL(text)
	case len(columns) == 0 && pgnStart.Match(start[:min(len(start), pgnPreamble)]):
		err = r.readPGN(text)
	default:
		err = r.readTable(text, columns)
	}
	if err != nil {
		return nil, err
	}
	if r.matches == r.void {
		return nil, errors.New("it holds no results between different bots")
	}
	return r, nil
}

// Guessed returns the columns that were read, in the form that [Read] takes and joined by
// commas, if they were picked by their titles from among others. Otherwise it is empty.
func (r *Results) Guessed() string { return r.guessed }

func decoded(file io.Reader) *bufio.Reader {
	return bufio.NewReaderSize(transform.NewReader(file, encodings.BOMOverride(transform.Nop)), maxRowBytes)
}

var errLongRow = fmt.Errorf("it is longer than the limit of %d bytes", maxRowBytes)

func atLine(line int, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("line %d: %w", line, err)
}

// eachLine gives read each line with its number, until it fails.
func eachLine(text io.Reader, read func(number int, line []byte) error) error {
	lines, number := bufio.NewScanner(text), 1
	lines.Buffer(nil, maxRowBytes)
	for ; lines.Scan(); number++ {
		if err := read(number, lines.Bytes()); err != nil {
			return err
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return atLine(number, errLongRow)
	}
	return lines.Err()
}

// seat returns the numbers of the bots in one match, and enters those that are new. It
// returns none if a bot meets itself, as that says nothing of its strength.
func (r *Results) seat(names []string) ([]int, error) {
	if len(names) < 2 || len(names) > maxSeats {
		return nil, fmt.Errorf("a match needs from 2 to %d bots, not %d", maxSeats, len(names))
	}
	for i, name := range names {
		names[i] = cleanName(name)
		if names[i] != "" && slices.Contains(names[:i], names[i]) {
			return nil, nil
		}
	}
	r.options.Seats = max(r.options.Seats, len(names))
	bots := make([]int, len(names))
	for i, name := range names {
		bot, known := r.index[name]
		if !known {
			if err := r.checkNew(name); err != nil {
				return nil, err
			}
			bot, r.index[name] = len(r.rows), len(r.rows)
			r.rows = append(r.rows, leaderboard.Row{Name: name})
		}
		bots[i] = bot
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
	case len(r.rows) == maxBots:
		return fmt.Errorf("%q is one bot over the limit of %d", name, maxBots)
	}
	return nil
}

func (r *Results) addVoid() {
	r.matches++
	r.void++
}

// ranksOf numbers places from 1, lowest first. Equal places share a rank.
func ranksOf(places []float64) []int {
	ranks := make([]int, len(places))
	for seat, place := range places {
		ranks[seat] = 1
		for _, other := range places {
			if other < place {
				ranks[seat]++
			}
		}
	}
	return ranks
}

// addMatch counts a match, with ranks as [ranksOf] gives them. There may be no faults.
func (r *Results) addMatch(names []string, ranks []int, faults []string) error {
	bots, err := r.seat(names)
	if bots == nil {
		r.selfPlay++
		return err
	}
	r.matches++
	r.totals.Add(bots, ranks, false)
	for seat, bot := range bots {
		level := -1
		for _, rank := range ranks {
			if rank == ranks[seat] {
				level++
			}
		}
		row := &r.rows[bot]
		row.Points += (float64(len(bots)-ranks[seat]) - float64(level)/2) / float64(len(bots)-1)
		switch {
		case ranks[seat] > 1:
			row.Losses++
		case level > 0:
			row.Draws++
		default:
			row.Wins++
		}
		if seat < len(faults) {
			countFault(row, faults[seat])
		}
	}
	return nil
}

func countFault(row *leaderboard.Row, fault string) {
	switch fault {
	case "timeout":
		row.Timeouts++
	case "crash":
		row.Crashes++
	case "invalid":
		row.Invalid++
	case "no-show":
		row.NoShows++
	}
}

// addDuels counts games between two bots, from the first one's side.
func (r *Results) addDuels(names []string, wins, draws, losses int64) error {
	bots, err := r.seat(names)
	if bots == nil {
		r.selfPlay += wins + draws + losses
		return err
	}
	pair := r.totals.Pair(bots[0], bots[1])
	pair.Wins, pair.Draws, pair.Losses = pair.Wins+wins, pair.Draws+draws, pair.Losses+losses
	for _, bot := range bots {
		row := &r.rows[bot]
		row.Wins, row.Draws, row.Losses = row.Wins+wins, row.Draws+draws, row.Losses+losses
		row.Points += float64(wins) + float64(draws)/2
		wins, losses = losses, wins
	}
	r.matches += wins + draws + losses
	return nil
}
