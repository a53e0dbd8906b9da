//go:build linux

package soak

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"strconv"
	"strings"

	"github.com/botarena/botarena/leaderboard"
)

// facts holds what must never change once it has been shown, by a kind and a name.
type facts map[subject]string

type subject struct{ kind, name string }

func (s *soak) witness(seen facts) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for about, now := range seen {
		if before, known := s.shown[about]; known && before != now {
			s.Errorf("%v was %s, and is now %s", about, before, now)
		}
		s.shown[about] = now
	}
}

func digest(data string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(data))) }

// matchPage leaves out the seeds, which are hidden at first.
type matchPage struct {
	Matches []struct {
		ID, Ticks int
		Seats     json.RawMessage
	}
	Next int
}

func (s *soak) matches(ctx context.Context, tournament, query string) (page matchPage, err error) {
	err = s.ask(ctx, "", "GET api/tournaments/"+tournament+"/matches?"+query, "", &page)
	return page, err
}

func (p matchPage) facts(tournament string) facts {
	found := facts{}
	for _, match := range p.Matches {
		found[subject{"results", fmt.Sprint(tournament, "/matches/", match.ID)}] = fmt.Sprintf("%d ticks, %s", match.Ticks, match.Seats)
	}
	return found
}

func (s *soak) replay(ctx context.Context, match string) (facts, error) {
	var data string
	if err := s.ask(ctx, "", "GET api/tournaments/"+match, "", &data); err != nil {
		return nil, err
	}
	return facts{{"replays", match}: digest(data)}, nil
}

// versionFacts has a version's verdict once there is one, and its code if that is given.
func versionFacts(v leaderboard.Submission, code string) facts {
	name := fmt.Sprint(v.Bot, "/", v.Number)
	found := facts{{"versions", name}: fmt.Sprint(v.Source, v.Created.UnixMilli())}
	if v.Status != leaderboard.StatusChecking {
		found[subject{"verdicts", name}] = fmt.Sprint(v.Status == leaderboard.StatusRefused, v.Verdict)
	}
	if code != "" {
		found[subject{"code", name}] = digest(code)
	}
	return found
}

// auditSite asks the last server for all that the others have shown.
func (s *soak) auditSite() {
	s.await("the last cup to end", s.cupIsOver)
	now := facts{}
	for name := range strings.FieldsSeq(s.query("SELECT name FROM tournaments")) {
		for query := "limit=1000"; query != "limit=1000&before=0"; {
			page, err := s.matches(s.Context(), name, query)
			s.must(err)
			maps.Copy(now, page.facts(name))
			query = fmt.Sprint("limit=1000&before=", page.Next)
		}
	}
	for about := range s.shown {
		switch about.kind {
		case "replays":
			replay, err := s.replay(s.Context(), about.name)
			s.must(err)
			maps.Copy(now, replay)
		case "versions":
			maps.Copy(now, s.version(about.name))
		}
	}
	for about, before := range s.shown {
		if s.count(about.kind+" shown, and found again", 1); now[about] != before {
			s.Errorf("%v was %s, and in the end is %q", about, before, now[about])
		}
	}
}

func (s *soak) version(name string) facts {
	var v leaderboard.Submission
	var code string
	team, _, _ := strings.Cut(name, "/")
	s.must(s.ask(s.Context(), team, "GET api/contest/bots/"+name, "", &v))
	if v.Status == leaderboard.StatusRefused {
		// Only its verdict is kept.
		delete(s.shown, subject{"code", name})
	} else {
		s.must(s.ask(s.Context(), team, "GET api/contest/bots/"+name+"/code", "", &code))
	}
	return versionFacts(v, code)
}

func (s *soak) query(sql string) string {
	s.Helper()
	return s.run("sqlite3", "-readonly", "-cmd", ".timeout 60000", "botarena.db", sql)
}

// wrongs are queries that must find nothing. The totals are kept apart from the matches, so
// they would show one that was counted twice, or in part.
var wrongs = map[string]string{
	"damage":                           `SELECT * FROM pragma_integrity_check WHERE integrity_check != 'ok'`,
	"rows that refer to no row":        `PRAGMA foreign_key_check`,
	"runs begun again":                 `SELECT name FROM tournaments t WHERE played > 0 AND run < (SELECT max(run) FROM tournaments WHERE name = t.name)`,
	"cups without all 240 matches":     `SELECT name, played FROM tournaments WHERE name LIKE 'cup-%' AND (played != 240 OR finished IS NULL)`,
	"searches without all 200 matches": `SELECT name, played FROM tournaments WHERE name LIKE 'tune-%' AND played > 0 AND (played != 200 OR finished IS NULL)`,
	"matches that differ between searches": `SELECT match, seat FROM results WHERE tournament LIKE 'tune-%'
		GROUP BY 1, 2 HAVING count(DISTINCT json_array(seed, ticks, rank, score)) > 1`,
	"void matches": `SELECT id, void FROM matches WHERE void != ''`,
	"miscounted tournaments": `SELECT name FROM tournaments t WHERE (played, settled) !=
		(SELECT count(*), total(id % 10000000000 <= t.settled) FROM matches WHERE id / 10000000000 = t.id)`,
	"miscounted bots": `SELECT tournament, entrant, sum(wins + draws + losses + void), sum(wins) FROM seat_totals GROUP BY 1, 2
		EXCEPT SELECT m.id / 10000000000, s.value ->> 0, count(*), sum(s.value ->> 1 = 0) FROM matches m, json_each(m.seats) s GROUP BY 1, 2`,
	"miscounted pairs": `SELECT id, played - void FROM tournaments WHERE played > 0 AND name NOT LIKE 'tune-%'
		EXCEPT SELECT tournament, sum(wins + draws + losses) FROM pair_totals GROUP BY 1`,
	"accepted versions that are not on the ladder": `SELECT a.name FROM accounts a
		WHERE (SELECT count(*) FROM submissions WHERE account = a.id AND status = 'playing') > (SELECT count(*) FROM standings WHERE bot = a.name)`,
}

// auditEditions checks that each version of the bot "edited" played with the files that are stored for it, and no others.
func (s *soak) auditEditions() {
	played := s.query(`SELECT DISTINCT b.version, substr(t.value, instr(t.value, 'edition=') + 8)
		FROM matches m, json_each('["' || replace(m.traits, ';', '","') || '"]') t
		JOIN entrants e ON e.tournament = m.id / 10000000000 AND e.entrant = m.seats ->> t.key ->> 0
		JOIN bots b ON b.id = e.bot WHERE t.value LIKE '%edition=%'`)
	rows := strings.Fields(played)
	if s.count("versions of an edited bot", len(rows)); len(rows) < 2 {
		s.Errorf("the edited bot has played only as %q, so the soak has not tried it", rows)
	}
	for _, row := range rows {
		version, edition, _ := strings.Cut(row, "|")
		folder := "restored-" + version + "-" + edition
		s.run(s.binary, "bot", "restore", "edited@"+version, "--to", folder)
		if stored := strings.TrimSpace(s.read(folder + "/edition.txt")); stored != edition {
			s.Errorf("edited@%s is stored as edition %s, and has played as %s", version, stored, edition)
		}
	}
}

// auditDatabase reads the file with another SQLite than the server's.
func (s *soak) auditDatabase() {
	for what, sql := range wrongs {
		if found := s.query(sql); found != "" {
			s.Errorf("the database has %s:\n%s", what, found)
		}
	}
	for what, sql := range map[string]string{
		"matches stored":                      `SELECT count(*) FROM matches`,
		"faults of bots":                      `SELECT count(*) FROM results WHERE fault != ''`,
		"versions accepted":                   `SELECT count(*) FROM submissions WHERE status IN ('playing', 'replaced')`,
		"versions refused":                    `SELECT count(*) FROM submissions WHERE status = 'refused'`,
		"matches of a game that is a program": `SELECT sum(played) FROM tournaments WHERE name = 'connect4'`,
		"matches of searches":                 `SELECT sum(played) FROM tournaments WHERE name LIKE 'tune-%'`,
		"matches of people":                   `SELECT count(*) FROM results WHERE bot LIKE '%(in person)'`,
	} {
		n, _ := strconv.Atoi(s.query(sql))
		if s.count(what, n); n == 0 {
			s.Errorf("there are no %s, so the soak has not tried them", what)
		}
	}
	if told, stored := s.tally["rated matches of a person"], s.tally["matches of people"]; stored < told || stored > told+s.tally["kills"] {
		s.Errorf("a person was told of %d rated matches, and has %d", told, stored)
	}
	if got, want := s.run(s.binary, "replay", "verify"), fmt.Sprint(s.tally["matches stored"], " replays verified."); !strings.HasPrefix(strings.ReplaceAll(got, ",", ""), want) {
		s.Errorf("got %q, want %q", got, want)
	}
}
