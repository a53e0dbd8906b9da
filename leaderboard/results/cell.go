package results

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// unfinished is the result of a game that has none, as PGN writes it.
const unfinished = "*"

// missing reports whether a cell says that there is no value, rather than naming a bot.
func missing(text string, names []string) bool {
	return text == "" || slices.Contains([]string{unfinished, "-", "na", "n/a", "nan", "null"}, strings.ToLower(text)) && !slices.Contains(names, text)
}

func isDraw(text string) bool {
	return slices.Contains([]string{"d", "draw", "drawn", "tie", "tied", "none"}, strings.ToLower(text))
}

// thousands matches a number such as "1,000", which could be one or a thousand.
var thousands = regexp.MustCompile(`^-?[1-9]\d{0,2},\d{3}$`)

var numberSigns = strings.NewReplacer(",", ".", "−", "-")

// parseNumber reads a score or a rank, with a decimal point or comma.
func parseNumber(text string) (float64, bool) {
	if text == "½" || text == "1/2" {
		return 0.5, true
	}
	number, err := strconv.ParseFloat(numberSigns.Replace(text), 64)
	return number, err == nil && !math.IsNaN(number) && !thousands.MatchString(text)
}

// parseCount reads a number of games. A spreadsheet may add zeros, but "1,000" and "1.000"
// could each be one or a thousand.
func parseCount(what, text string) (int64, error) {
	digits := text
	for _, zeros := range []string{".0", ",0", ".00", ",00"} {
		if whole, cut := strings.CutSuffix(text, zeros); cut {
			digits = whole
		}
	}
	value, err := strconv.ParseInt(digits, 10, 64)
	if err != nil || value < 0 || value > maxCount {
		return 0, fmt.Errorf("%s is %.40q; write a whole number from 0 to %d, with no separators", what, text, maxCount)
	}
	return value, nil
}

var scoreSeparators = strings.NewReplacer(" ", "", "–", "-", ":", "-")

// parseResult returns the ranks of a duel whose result is given from the first side, or nil.
func parseResult(text string) []int {
	text = scoreSeparators.Replace(strings.ToLower(text))
	first, second, paired := strings.Cut(text, "-")
	a, isNumber := parseNumber(first)
	if paired {
		b, ok := parseNumber(second)
		if !isNumber || !ok {
			return nil
		}
		return ranksOf([]float64{-a, -b})
	}
	switch {
	case isNumber && a == 1, slices.Contains([]string{"w", "win", "won"}, text):
		return []int{1, 2}
	case isNumber && a == 0, slices.Contains([]string{"l", "loss", "lose", "lost"}, text):
		return []int{2, 1}
	case isNumber && a == 0.5, text != "none" && isDraw(text):
		return []int{1, 1}
	}
	return nil
}
