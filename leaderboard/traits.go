package leaderboard

import (
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// The traits that every tournament has. Any other is an option with a list, or else a metric.
const (
	TraitSeat     = "seat"
	TraitOpponent = "opponent"
	TraitCause    = "cause"
)

// NoCause stands for the cause of a seat to which no event happened.
const NoCause = "none"

// appendTraits encodes the column matches.traits. It is read for millions of matches at a time,
// which JSON would slow several times over.
func (m *Match) appendTraits(dst []byte) []byte {
	for i := range m.Seats {
		seat := &m.Seats[i]
		if i > 0 {
			dst = append(dst, ';')
		}
		dst = append(dst, url.QueryEscape(seat.Cause)...)
		if len(seat.Metrics) == 0 {
			continue
		}
		for _, name := range slices.Sorted(maps.Keys(seat.Metrics)) {
			dst = append(append(append(dst, ','), url.QueryEscape(name)...), '=')
			dst = strconv.AppendFloat(dst, seat.Metrics[name], 'g', 6, 64)
		}
	}
	return dst
}

// decodeTraits fills seats that are already decoded. A match from an older botarena has no traits.
func (m *Match) decodeTraits(text string) {
	for i := 0; i < len(m.Seats) && text != ""; i++ {
		seat, own := &m.Seats[i], ""
		own, text, _ = strings.Cut(text, ";")
		cause, metrics, _ := strings.Cut(own, ",")
		seat.Cause, _ = url.QueryUnescape(cause)
		for metric := ""; metrics != ""; {
			metric, metrics, _ = strings.Cut(metrics, ",")
			name, value, _ := strings.Cut(metric, "=")
			if seat.Metrics == nil {
				seat.Metrics = map[string]float64{}
			}
			name, _ = url.QueryUnescape(name)
			seat.Metrics[name], _ = strconv.ParseFloat(value, 64)
		}
	}
}

// IsMetric says whether a trait of the tournament can only be a number that a bot or a referee reported.
func (t *Tournament) IsMetric(trait string) bool {
	return !slices.Contains(append(t.Pool.Variants.Keys(), TraitSeat, TraitOpponent, TraitCause), trait)
}

// LostBy returns the cause of death of a seat that did not win, and otherwise "". That is also
// the answer where causes were not recorded.
func (m *Match) LostBy(seat int) string {
	if m.Seats[seat].Cause == "" || m.Result(seat) == "win" {
		return ""
	}
	return m.Seats[seat].Cause
}
