package board

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/botarena/botarena/internal/testenv"
	"github.com/botarena/botarena/internal/web/layout"
	"github.com/botarena/botarena/leaderboard"
)

// request is a row of an HTTP test.
type request struct {
	path        string
	status      int
	has, hasNot []string
}

type words = []string

func (s *site) expect(t *testing.T, rows []request) {
	t.Helper()
	for _, row := range rows {
		got := s.get(row.path)
		if got.status != row.status {
			t.Errorf("%s: got status %d, want %d: %.300s", row.path, got.status, row.status, got.body)
		}
		for _, text := range row.has {
			if !strings.Contains(got.body, text) {
				t.Errorf("%s lacks %q", row.path, text)
			}
		}
		for _, text := range append(row.hasNot, fmt.Sprint(masterSeed), "/home/private", "botarena.db", " style=", "<script>", `href="/`, "ZgotmplZ") {
			if strings.Contains(got.body, text) {
				t.Errorf("%s shows %q", row.path, text)
			}
		}
	}
}

func TestPagesAndData(t *testing.T) {
	s := newSite(t, rooms{"cup@1": "hall"})
	c := s.start("cup", "ann", "bob", "=cy")
	matches := []leaderboard.Match{c.next(0, 1), c.next(1, 0), c.next(0, 2), c.next(0, 2), c.next(1, 2), c.next(1, 2), c.next(0, 1)}
	matches[2].Seats[1].Fault = "crash"
	matches[4].Void = "the <game> panicked"
	c.store(matches...)
	const private = "7770007" // the seed of match 7, which match 8 will share

	s.expect(t, []request{
		{"/leaderboards", 200, words{`href="./games/1"`, `href="./tournaments/cup@1"`, `href="./rooms/hall"`, "7 matches in 1 run"}, words{"No tournaments yet"}},
		{"/games/1", 200, words{"3 bot versions", `"../games/1/matches?bot=ann&amp;opponent=bob&amp;opponent_version=00000001&amp;version=00000000"`, "width"}, nil},
		{"/tournaments/cup", 200, words{"7 of 100 matches", `"../rooms/hall"`, "live.js", "2–0–1", `"../tournaments/cup@1/matches/6"`, "Not yet", "Void: it could not be played"},
			words{private, "panicked", "matches/7", "matches/5", "Check these results"}},
		{"/tournaments/cup@1/bots/ann", 200, words{"4–0–1", "<polyline", "1.6 ms", "7.0 ms", "limit of 100ms", "No faults"}, words{private, "matches/6"}},
		{"/tournaments/cup@1/bots/ann?result=loss", 200, words{`"../../../tournaments/cup@1/matches/2"`}, words{"matches/1", "matches/3"}},
		{"/tournaments/cup@1/matches?fault=crash", 200, words{"matches/3"}, words{"matches/4"}},
		{"/tournaments/cup@1/matches?bot=bob&opponent=%3Dcy&result=loss", 200, words{"No such matches"}, words{"Replay"}},

		{"/api/leaderboards", 200, words{`"config":{"width":9}`, `"ref":"cup@1"`, `"room":"hall"`, `"next":0`}, words{"seed"}},
		{"/api/leaderboards?format=csv", 200, words{"1,cup@1,cup,1,1,tron,2,3,100,7,false,"}, nil},
		{"/api/games/1", 200, words{`"standings":[{"rank":1,"name":"ann"`, `"tournaments":[{"id":1`}, nil},
		{"/api/games/1/crosstable", 200, words{`{"bot":"ann","draws":0,"losses":1,"opponent":"bob","opponent_version":"00000001","version":"00000000","wins":2}`}, nil},
		{"/api/tournaments/cup", 200, words{`"format":"round-robin"`, `"matches":7,"void":1`, `"elo_low"`}, words{"seed"}},
		{"/api/tournaments/cup?format=csv", 200, words{"1,ann,5,4,0,1,4,", "3,'=cy,"}, nil},
		{"/api/tournaments/cup/crosstable?format=csv", 200, words{"ann,bob,2,0,1,", "bob,'=cy,1,0,0,"}, words{"bob,ann"}},
		{"/api/tournaments/cup/bots/ann", 200, words{`{"name":"bob","wins":2,"draws":0,"losses":1,"points":2}`, `"mean_ms":1.6,"slowest_ms":7`, `"history":[{"match":1,"elo":1516}`}, nil},
		{"/api/tournaments/cup/bots/ann?format=csv", 200, words{"'=cy,,2,0,0,2\n", ",1,0,0,1,0\n"}, nil},
		{"/api/tournaments/cup/bots/ann/history?format=csv", 200, words{"match,elo\n1,1516\n"}, nil},
		{"/api/tournaments/cup/matches?limit=2", 200, words{`"seed":null`, `"seed":7770005`, `"next":6`}, words{private, `"id":5`}},
		{"/api/tournaments/cup/matches?before=1", 200, words{`{"matches":[],"next":0,"total":7}`}, nil},
		{"/api/tournaments/cup/matches?format=csv&bot=ann", 200, words{"3,7770003,10,,ann,1,0,,'=cy,2,0,crash"}, words{private, "\n6,"}},

		{"/tournaments/cup/matches", 200, words{"7 matches, 1 of them void"}, nil},
		{"/tournaments/cup/matches?from=2&to=3", 200, words{"2 matches", "matches/2", "matches/3"}, words{"matches/1", "matches/4", "Older", "Newer"}},
		{"/tournaments/cup/matches?opponent=bob&result=loss", 400, words{"name that bot too", "<form"}, words{"Replay"}},
		{"/tournaments/cup/bots/bob?opponent=bob", 400, words{"never its own opponent", "<form"}, words{"Replay"}},
		{"/api/tournaments/cup/matches?opponent=bob&fault=any&format=csv", 400, words{"name that bot too"}, nil},
		{"/api/tournaments/cup/matches?from=3&to=2", 400, words{"lower number first"}, nil},
		{"/tournaments/cup/matches?bot=ann&version=9", 404, words{"has no bot"}, nil},
		{"/games/1/matches?bot=ann", 404, words{"has no version"}, nil},
		{"/tournaments/cup@2", 404, words{"There is no tournament", "list every tournament"}, nil},
		{"/games/2", 404, words{"There is no game"}, nil},
		{"/tournaments/cup/bots/%3Cb%3E", 404, words{"has no bot &#34;&lt;b&gt;"}, words{"<b>"}},
		{"/tournaments/cup/bots/~", 404, words{"has no bot"}, nil},
		{"/tournaments/cup?page=2", 404, words{"no page 2"}, nil},
		{"/tournaments/cup/matches?result=won", 400, words{"win, draw, loss, void"}, nil},
		{"/tournaments/cup/matches?before=99999999999999999999", 400, words{"whole number"}, nil},
		{"/api/tournaments/cup/matches?opponent=zed", 404, words{`"error":"cup has no bot`, `"advice"`}, words{"<html"}},
		{"/api/tournaments/cup/matches?limit=1001", 400, words{"at most 1000"}, nil},
		{"/api/tournaments/cup?format=xml", 400, words{"json, csv"}, nil},
	})

	c.store(c.next(1, 0))
	check(c.Finish(t.Context()))
	s.expect(t, []request{
		{"/tournaments/cup", 200, words{"Finished", "matches/7"}, words{"live.js", "Watch live", "<progress", "Not yet"}},
		{"/api/tournaments/cup/matches", 200, words{private}, words{"null"}},
	})
}

func TestEmptyStatesSayWhatToDo(t *testing.T) {
	s := newSite(t, nil)
	s.expect(t, []request{
		{"/leaderboards", 200, words{"No tournaments yet", "botarena run", "live.js"}, words{"<table"}},
		{"/api/leaderboards", 200, words{`"games":[]`, `"tournaments":[]`}, nil},
		{"/tournaments/cup", 404, words{"There is no tournament"}, nil},
	})
	s.start("cup", "ann", "bob")
	s.expect(t, []request{
		{"/tournaments/cup", 200, words{"No match has ended yet", "unrated"}, words{"Crosstable", "Watch live", "NaN"}},
		{"/games/1", 200, words{"unrated"}, words{"NaN"}},
		{"/tournaments/cup/bots/ann", 200, words{"met no opponent"}, words{"NaN", "<polyline"}},
		{"/api/tournaments/cup/bots/ann", 200, words{`"opponents":[]`, `"history":[]`}, words{"null"}},
	})
}

func TestALadderShowsNoTotalOfMatches(t *testing.T) {
	s := newSite(t, nil)
	check(s.writer.Create(t.Context(), &leaderboard.Tournament{
		Name: "open", Planned: 264, Settings: []byte(`{"format":{"kind":"ladder"}}`), Pool: leaderboard.Pool{Game: "tron", Config: []byte(`{}`), Players: 2},
	}))
	s.start("cup", "ann", "bob")
	s.expect(t, []request{
		{"/leaderboards", 200, words{"open", " of 100"}, words{" of 264"}},
		{"/tournaments/open", 200, words{"0 matches"}, words{" of 264", "<progress"}},
	})
}

func TestEveryLinkWorksWhateverTheNames(t *testing.T) {
	names := words{"..", ".", "~", "a/b?c#d", "100%2F", `<i>"x'&`, "שלום 蛇", "/"}
	s := newSite(t, nil)
	c := s.start(`.. <i>?#%`, names...)
	for i := 0; i < len(names); i += 2 {
		c.store(c.next(i, i+1))
	}
	check(c.Finish(t.Context()))

	replay := regexp.MustCompile(`/matches/\d+$`)
	queue := words{s.url + "/leaderboards"}
	var bots words
	for i := 0; i < len(queue); i++ {
		got := fetch(queue[i], "")
		// A game's link leads on to the one tournament that has the matches.
		if got.status != http.StatusOK || got.url.String() != queue[i] && !strings.Contains(queue[i], "/games/1/matches") {
			t.Fatalf("%s gave %d at %s", queue[i], got.status, got.url)
		}
		if kind := got.header.Get("Content-Type"); kind == "application/json" && strings.Contains(queue[i], "/bots/") {
			var bot struct{ Name string }
			check(json.Unmarshal([]byte(got.body), &bot))
			bots = append(bots, bot.Name)
		} else if strings.HasPrefix(kind, "text/html") && strings.Contains(got.body, "<i>") {
			t.Errorf("%s has a name as markup", queue[i])
		}
		for _, link := range got.links() {
			// The lobby and the replays are the viewer's.
			if !slices.Contains(queue, link) && link != s.url+"/" && !replay.MatchString(link) {
				queue = append(queue, link)
			}
		}
	}
	slices.Sort(bots)
	if slices.Sort(names); !slices.Equal(bots, names) {
		t.Errorf("links led to the bots %q, want %q", bots, names)
	}
}

func TestPagingListsEachMatchOnce(t *testing.T) {
	s := newSite(t, nil)
	c := s.start("cup", "ann", "bob")
	var matches []leaderboard.Match
	var want, got words
	for i := range 4 * matchesPerPage {
		if matches = append(matches, c.next(i%2, 1-i%2)); i%2 == 1 {
			want = slices.Insert(want, 0, fmt.Sprint(i+1))
		}
	}
	c.store(matches...)
	pages := 0
	for address := s.url + "/tournaments/cup/bots/ann?result=loss"; address != ""; pages++ {
		page := fetch(address, "")
		address = ""
		for _, link := range page.links() {
			if _, number, ok := strings.Cut(link, "/matches/"); ok {
				got = append(got, number)
			} else if strings.Contains(link, "before=") {
				address = link
			}
		}
	}
	if !slices.Equal(got, want) || pages != 2 {
		t.Errorf("%d pages listed %v, want 2 with %v", pages, got, want)
	}
}

func TestManyBotsAreShownAPageAtATime(t *testing.T) {
	names := numbered(maxNameChoices + 1)
	s := newSite(t, nil)
	c := s.start("cup", names...)
	var matches []leaderboard.Match
	for i := 1; i < len(names); i++ {
		matches = append(matches, c.next(0, i))
	}
	c.store(matches...)
	s.expect(t, []request{
		{"/tournaments/cup", 200, words{"These are 16 of 201 bots", "101–200", "?page=3"}, nil},
		{"/tournaments/cup/bots/bot0", 200, words{"The best 100 of 200 opponents", `<input name="opponent"`}, nil},
		{"/api/tournaments/cup/crosstable?page=3", 200, words{`"pages":3,"pairs":[]`}, nil},
	})
	for page, want := range map[int]int{1: 100, 2: 100, 3: 1} {
		if got := strings.Count(s.get(fmt.Sprint("/tournaments/cup?page=", page)).body, `class="interval"`); got != want {
			t.Errorf("page %d rates %d bots, want %d", page, got, want)
		}
	}
}

func TestAPageIsSentAgainOnlyOnceItChanges(t *testing.T) {
	s := newSite(t, nil)
	c := s.start("cup", "ann", "bob")
	for _, path := range (words{"/leaderboards", "/games/1", "/tournaments/cup", "/tournaments/cup/bots/ann", "/api/tournaments/cup/matches"}) {
		var tag string
		testenv.Await(t, path+" to stay the same", func() bool {
			got := fetch(s.url+path, tag)
			tag = got.header.Get("ETag")
			return got.status == http.StatusNotModified && strings.Contains(s.get("/api/tournaments/cup").body, fmt.Sprintf(`"matches":%d,`, c.played))
		})
		c.store(c.next(0, 1))
		testenv.Await(t, path+" to change", func() bool { return fetch(s.url+path, tag).status == http.StatusOK })
	}
}

func TestPagesGiveTheSameBoundsAsTheCommands(t *testing.T) {
	s := newSite(t, nil)
	c := s.start("cup", "ann", "bob")
	c.store(c.next(0, 1), c.next(0, 1), c.next(0, 1), c.next(0, 1), c.next(1, 0))
	row := must(s.writer.Standings(t.Context(), must(s.writer.Tournament(t.Context(), "cup")))).Rows[1]
	for _, path := range (words{"/tournaments/cup", "/games/1", "/tournaments/cup/bots/bob"}) {
		s.expect(t, []request{{path, 200, words{fmt.Sprintf(">%.0f to %.0f<", row.EloLow, row.EloHigh)}, words{"±"}}})
	}
}

func TestTheStatusSaysWhetherAnythingPlaysIt(t *testing.T) {
	s := newSite(t, nil)
	old := s.start("cup", "ann", "bob")
	s.expect(t, []request{{"/tournaments/cup", 200, words{"In progress"}, nil}})
	tag := s.get("/tournaments/cup").header.Get("ETag")
	old.stop()
	if page := fetch(s.url+"/tournaments/cup", tag); !strings.Contains(page.body, "Stopped") {
		t.Errorf("after the stop, the page gave %d: %s", page.status, page.body)
	}
	fresh := s.start("cup", "ann", "bob")
	s.expect(t, []request{
		{"/tournaments/cup@1", 200, words{"Stopped"}, words{"In progress"}},
		{"/api/leaderboards", 200, words{`"status":"running"`, `"status":"stopped"`}, nil},
	})
	check(fresh.Amend(t.Context(), must(s.writer.Tournament(t.Context(), "cup")).Entrants, true))
	s.expect(t, []request{{"/tournaments/cup", 200, words{"Paused"}, words{"In progress"}}})
}

func TestAGamesCountsLeadToAllTheirMatches(t *testing.T) {
	s := newSite(t, nil)
	first, second := s.start("spring", "ann", "bob"), s.start("open", "ann", "bob")
	first.store(first.next(0, 1), first.next(0, 1), first.next(1, 0))
	second.store(second.next(0, 1), second.next(0, 1), second.next(0, 1), second.next(0, 1))
	// A new version of bob takes the place of the one that lost.
	entrants := must(s.writer.Tournament(t.Context(), "open")).Entrants
	entrants[1].State = leaderboard.Replaced
	check(second.Amend(t.Context(), append(entrants, leaderboard.Entrant{Name: "bob", Version: "new", Manifest: []byte("{}")}), false))

	const losses = "/games/1/matches?bot=bob&result=loss&version=00000001"
	s.expect(t, []request{
		{"/games/1", 200, words{strings.ReplaceAll(losses, "&", "&amp;") + `#matches" title="List the losses">6<`}, nil},
		{losses, 200, words{"6 matches in 2 runs"}, nil},
		{"/api" + losses, 200, words{`{"total":6,"tournaments":[{"matches":4,"tournament":"open@1"},{"matches":2,"tournament":"spring@1"}]}`}, nil},
		{"/games/1/matches?bot=bob&result=win&version=00000001", 200, words{`id="total">1 match<`}, nil},
		{"/tournaments/open", 200, words{"2 bots"}, nil},
	})
	rows := 0
	for _, link := range s.get(losses).links() {
		if strings.Contains(link, "/tournaments/") {
			rows += strings.Count(fetch(link, "").body, `<tr id="match-`)
		}
	}
	if rows != 6 {
		t.Errorf("the lists hold %d losses, want 6", rows)
	}
}

func TestAPrunedMatchHasNoReplayButton(t *testing.T) {
	s := newSite(t, nil)
	c := s.start("cup", "ann", "bob")
	c.store(c.next(0, 1), c.next(1, 0))
	check(c.Finish(t.Context()))
	tag := s.get("/tournaments/cup").header.Get("ETag")
	_, _, err := s.writer.Prune(t.Context(), must(s.writer.Tournament(t.Context(), "cup")), leaderboard.Pruning{Keep: 1})
	check(err)
	page := fetch(s.url+"/tournaments/cup", tag).body
	if strings.Contains(page, "matches/1") || !strings.Contains(page, "matches/2") || strings.Count(page, ">Pruned<") != 1 {
		t.Errorf("got the page %s", page)
	}
}

func TestARankIsOutOfTheLinesThatHaveOne(t *testing.T) {
	s := newSite(t, nil)
	c := s.start("cup", "a", "b", "idle")
	entrants := must(s.writer.Tournament(t.Context(), "cup")).Entrants
	check(c.Amend(t.Context(), append(entrants, leaderboard.Entrant{Name: "ida", Kind: "human"}), false))
	c.store(c.next(0, 1), c.next(3, 1))
	if page := s.get("/tournaments/cup/bots/b").body; !strings.Contains(page, "2 <small>of 2</small>") {
		t.Errorf("b is not second of two in %s", page)
	}
}

func TestAnExportOfManySeatsHasNoListForEachPair(t *testing.T) {
	const seats = 20
	s := newSite(t, nil)
	s.start("duels", numbered(seats)...)
	melee := must(s.writer.Tournament(t.Context(), "duels"))
	melee.Name, melee.Pool.Players = "melee", seats
	check(s.writer.Create(t.Context(), melee))
	match := leaderboard.Match{Number: 1}
	for seat := range seats {
		match.Seats = append(match.Seats, leaderboard.Seat{Entrant: seat, Rank: seat + 1})
	}
	recorder := must(s.writer.Recorder(t.Context(), melee))
	check(recorder.Commit(t.Context(), []leaderboard.Match{match}))
	check(recorder.Finish(t.Context()))
	files := 0
	export := Export{Create: func(_ string, write func(io.Writer) error) error { files++; return write(io.Discard) }}
	check(export.Write(t.Context(), layout.New(), s.writer, "melee"))
	if files < seats || files > 6*seats {
		t.Errorf("%d files", files)
	}
}
