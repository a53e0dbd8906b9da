package room

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/runner/format"
	"github.com/botarena/botarena/runner/room/wire"
)

const (
	// A match is stored shortly after it ends. Its room looks every storePoll, for up to storeWait.
	storePoll, storeWait = 100 * time.Millisecond, 3 * time.Second
	// maxStandings is how many lines of the standings a room shows.
	maxStandings = 100
)

// splitMatchID reads the ID of a stored match: its tournament's ref, a slash and its number.
func splitMatchID(id string) (ref string, number int64) {
	slash := strings.LastIndex(id, "/")
	if slash < 0 {
		return "", 0
	}
	number, _ = strconv.ParseInt(id[slash+1:], 10, 64)
	return id[:slash], number
}

// tournamentPage returns the path of a tournament's page, or "" if the site has none.
func (h *Hub) tournamentPage(ref string) string {
	if h.Ledger == nil {
		return ""
	}
	_, err := h.Ledger.Tournament(h.ctx, ref)
	if err != nil {
		return ""
	}
	return "tournaments/" + url.PathEscape(ref)
}

// replayPage waits for a match to be stored, and returns the path of its replay if that is public.
func (h *Hub) replayPage(ctx context.Context, matchID string, wait time.Duration) string {
	ref, number := splitMatchID(matchID)
	page := h.tournamentPage(ref)
	for end := time.Now().Add(wait); page != ""; {
		var match leaderboard.Match
		tournament, err := h.Ledger.Tournament(ctx, ref)
		if err == nil {
			match, err = h.Ledger.Match(ctx, tournament, number)
		}
		if err == nil && match.Void == "" && tournament.Settled >= match.SeedSharedUntil {
			return page + "/matches/" + strconv.FormatInt(number, 10)
		}
		if !errors.Is(err, leaderboard.ErrNotFound) || !time.Now().Before(end) || !sleepUntil(ctx, time.Now().Add(storePoll)) {
			break
		}
	}
	return ""
}

// finalStandings returns nothing unless the tournament has finished.
func (h *Hub) finalStandings(ref string) (lines []wire.Standing, champion string) {
	if h.Ledger == nil {
		return nil, ""
	}
	tournament, err := h.Ledger.Tournament(h.ctx, ref)
	if err != nil {
		return nil, ""
	}
	standings, err := h.Ledger.Standings(h.ctx, tournament)
	if err != nil || !standings.Finished {
		return nil, ""
	}
	var structure format.Structure
	stored, err := h.Ledger.Structure(h.ctx, tournament)
	if err != nil || stored != nil && json.Unmarshal(stored, &structure) != nil {
		return nil, ""
	}
	lines = rankLines(standings.Rows, structure.Places)
	return lines[:min(len(lines), maxStandings)], structure.Champion()
}

// rankLines orders those who have played by the format's places, or else by Elo.
func rankLines(rows []leaderboard.Row, places []format.Place) (lines []wire.Standing) {
	byName := map[string]wire.Standing{}
	for _, row := range rows {
		if row.Played > 0 {
			byName[row.Name] = wire.Standing{Name: row.Name, Rank: row.Rank, Wins: row.Wins, Draws: row.Draws, Losses: row.Losses}
			lines = append(lines, byName[row.Name])
		}
	}
	if len(places) > 0 {
		lines = nil
		for _, place := range places {
			line := byName[place.Bot]
			line.Name, line.Rank = place.Bot, place.Rank
			lines = append(lines, line)
		}
	}
	if !slices.ContainsFunc(lines, func(line wire.Standing) bool { return line.Rank > 0 }) {
		// Where nobody has a rank, as when one person plays one bot, wins give the order.
		slices.SortStableFunc(lines, func(a, b wire.Standing) int { return cmp.Compare(b.Wins, a.Wins) })
	}
	return lines
}
