package contest_test

import (
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/botarena/botarena/internal/contest"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/runner/web/export"
)

func TestEachVisitorGetsOnlyWhatIsTheirs(t *testing.T) {
	w := newWorld(t)
	w.tryMessages()
	w.playClubMatch()
	w.tryRoutes()
	w.inspectExport()
}

// statuses are by visitor.
type statuses [visitors]int

func all(status int) statuses      { return statuses{status, status, status, status} }
func entrants(status int) statuses { return statuses{401, status, status, status} }
func owners(status int) statuses   { return statuses{401, status, 403, status} }
func admins(status int) statuses   { return statuses{401, 403, 403, status} }

// routeRow is a request, which each visitor sends in turn. Every answer is searched for every secret.
type routeRow struct {
	request string
	want    statuses
	// reveals is a text that the author and the admin must be shown.
	reveals string
}

// routeRows are tried in order. A form names bea.
func routeRows() []routeRow {
	rows := []routeRow{
		{"GET ", all(200), ""}, {"GET nowhere", all(404), ""}, {"GET viewer/drawings/sums", all(200), ""},
		{"GET editor", all(200), ""}, {"GET editor/starters", all(200), ""}, {"GET editor/sandbox", all(200), ""},
		{"GET workers", all(200), ""}, {"GET api/workers", all(200), ""},

		{"GET api/rooms", all(200), ""}, {"POST api/rooms", all(400), ""},
		{"GET rooms/UNLISTED", all(200), ""}, {"GET api/rooms/UNLISTED", all(200), ""}, {"GET api/rooms/BOOTH", all(200), ""},
		// A socket's route answers 400 to one who may use it, since this is no upgrade.
		{"GET api/rooms/UNLISTED/socket", all(400), ""}, {"GET api/rooms/wrong/socket", all(404), ""},
		{"GET api/rooms/UNLISTED/bot", all(400), ""}, {"GET api/rooms/BOOTH/bot", all(409), ""},
		{"GET bot/GATE", all(400), ""}, {"GET bot/BOOTH", all(401), ""}, {"GET contest/bot/INVITATION", all(401), ""},

		{"GET games/1/matches?bot=one&version=VERSION", all(302), ""},
		{"GET leaderboards", all(200), ""}, {"GET api/leaderboards", all(200), ""}, {"GET api/leaderboards?format=csv", all(200), ""},
		{"GET MATCH", all(200), ""}, {"GET api/MATCH", all(200), private}, {"GET api/MATCH?format=json", all(200), marked},
		{"GET api/MATCH?format=replay", all(200), private}, {"GET api/MATCH?format=html", all(200), private},
		{"GET tournaments/club/matches/1", all(403), ""}, {"GET api/tournaments/club/matches/1", all(403), ""},
		{"GET api/tournaments/club/matches/1?format=replay", all(403), ""}, {"GET api/tournaments/broken/matches/1", all(404), ""},

		{"GET contest", all(200), ""}, {"GET api/contest", all(200), ""}, {"GET contest/join/INVITATION", all(200), ""},
		{"GET contest/bots/ada", owners(200), ""}, {"GET api/contest/bots/ada", owners(200), fileName},
		{"GET contest/bots/ada/2", owners(200), private}, {"GET api/contest/bots/ada/2", owners(200), private},
		{"GET contest/bots/ada/1/code", owners(200), source}, {"GET api/contest/bots/ada/1/code", owners(200), source},
		{"GET contest/bots/nobody", admins(404), ""}, {"GET contest/bots/ada/x", owners(404), ""},
		{"GET contest/admin", admins(200), ""}, {"GET api/contest/admin", admins(200), ""},

		{"GET contest/manual/protocol.md", all(200), ""}, {"GET contest/manual/embed.go", all(404), ""}, {"GET contest/starters/cobol.zip", all(404), ""},
		{"GET contest/schema.json", all(200), ""}, {"GET contest/manual/games/sums.md", all(200), ""},
		{"GET contest/playoff", all(200), ""}, {"GET api/contest/playoff", all(200), ""}, {"GET contest/playoff/1/1", all(404), ""},
		{"GET contest/practice", entrants(404), ""}, {"GET contest/practice/replay", entrants(404), ""}, {"POST contest/practice", entrants(404), ""},
		{"POST contest/playoff/reveal", admins(409), ""}, {"POST api/contest/admin/playoff", admins(409), ""},
		{"POST api/contest/admin/reveal", admins(409), ""}, {"POST api/contest/admin/publish", admins(409), ""},
		{"POST api/contest/admin/rename", admins(400), ""},

		{"POST contest/join/INVITATION", all(409), ""}, {"POST api/contest/join/GATE", all(404), ""},
		{"POST contest/signup", all(403), ""}, {"POST api/contest/signup", all(403), ""},
		{"POST contest/signin", all(404), ""}, {"POST contest/signout", all(303), ""},
		{"POST contest/token", entrants(200), ""}, {"POST api/contest/token", entrants(200), ""},
		{"POST contest/submit", entrants(400), ""}, {"POST api/contest/submit", entrants(400), ""},
		{"POST contest/play", entrants(303), ""}, {"POST api/contest/play", entrants(200), ""},
		{"POST contest/admin/roster", admins(400), ""}, {"POST api/contest/admin/roster", admins(400), ""},
		{"POST contest/admin/invite", admins(200), ""}, {"POST contest/admin/dance", admins(404), ""},
		{"POST api/contest/admin/link", admins(200), ""}, {"POST api/contest/admin/uninvite", admins(200), ""},
		{"POST api/contest/admin/promote", admins(200), ""}, {"POST api/contest/admin/demote", statuses{401, 403, 200, 200}, ""},
		{"POST api/contest/admin/disable", admins(404), ""}, {"POST api/contest/admin/disqualify", admins(404), ""},
		{"POST api/contest/admin/enable", admins(404), ""}, {"POST api/contest/admin/revoke", admins(200), ""},
		{"POST api/contest/admin/pause", admins(200), ""}, {"POST api/contest/admin/reopen", admins(200), ""},
		{"POST api/contest/admin/resume", admins(200), ""}, {"POST api/contest/admin/close", admins(200), ""},
		{"POST api/contest/admin/remove", admins(200), ""},
	}
	var boards []routeRow
	for _, address := range []string{
		"games/1", "games/2", "games/1/bots/one", "api/games/1/bots/one", "api/games/1", "api/games/2?format=csv", "api/games/1/crosstable", "api/games/1/matches?bot=one&version=VERSION",
		"tournaments/cup", "tournaments/cup/bots/ada", "api/tournaments/cup", "api/tournaments/cup/bots/ada/history",
		"tournaments/club", "tournaments/club/bots/local", "tournaments/club/matches",
		"api/tournaments/club", "api/tournaments/club/crosstable", "api/tournaments/club/bots/local", "api/tournaments/club/bots/local/traits",
		"api/tournaments/club/matches", "api/tournaments/club/matches?format=csv",
		"tournaments/broken", "api/tournaments/broken/matches", "api/tournaments/broken/matches?format=csv",
	} {
		boards = append(boards, routeRow{"GET " + address, all(200), ""})
	}
	return append(boards, rows...)
}

func (w *world) tryRoutes() {
	tried := map[string]bool{}
	for _, row := range routeRows() {
		request := w.places.Replace(row.request)
		method, address, _ := strings.Cut(request, " ")
		within, err := http.NewRequest(method, "/"+address, nil)
		w.must(err)
		_, pattern := w.routes.Handler(within)
		tried[pattern], tried[request] = true, true
		for visitor := range visitors {
			w.tryRoute(row, request, visitor)
		}
	}
	for pattern := range patternsOf(w.routes) {
		// Embedded files are the same for all.
		file := strings.HasPrefix(pattern, "GET /assets/") || strings.HasPrefix(pattern, "GET /viewer/")
		if !tried[pattern] && (!file || strings.Contains(pattern, "{")) {
			w.t.Errorf("the table has no row for %s", pattern)
		}
	}
	for _, command := range contest.Commands() {
		if !tried["POST api/contest/admin/"+command.Name] {
			w.t.Errorf("the table has no row for the command %s", command.Name)
		}
	}
}

// tryRoute asks the API with a token, and a page with a cookie.
func (w *world) tryRoute(row routeRow, request string, visitor int) {
	r := w.request(request, "name", "bea", "count", "1", "confirm", "yes")
	if strings.Contains(request, " api/") {
		bearing(w.tokens[visitor], r)
	} else {
		withCookie(w.sessions[visitor], r)
	}
	got := w.send(r)
	if strings.HasSuffix(request, "=replay") && got.status == http.StatusOK {
		got.body += w.records([]byte(got.body))
	}
	if got.status != row.want[visitor] || (visitor == author || visitor == admin) && !strings.Contains(got.body, row.reveals) {
		w.t.Errorf("%s as %s: status %d, want %d and %q: %.300s", request, visitorNames[visitor], got.status, row.want[visitor], row.reveals, got.body)
	}
	w.inspect(visitor, request, fmt.Sprint(got))
	if visitor != guest && (strings.HasSuffix(request, "/token") || strings.HasSuffix(request, "/signout")) {
		w.equip(visitor)
	} else if visitor == admin && strings.HasSuffix(request, "/revoke") {
		w.equip(rival)
	}
}

// patternsOf returns the patterns that a mux has been given, which it does not offer to list.
func patternsOf(routes *http.ServeMux) map[string]bool {
	patterns, index := map[string]bool{}, reflect.ValueOf(routes).Elem().FieldByName("index")
	lists := []reflect.Value{index.FieldByName("multis")}
	for _, list := range index.FieldByName("segments").Seq2() {
		lists = append(lists, list)
	}
	for _, list := range lists {
		for _, pattern := range list.Seq2() {
			patterns[pattern.Elem().FieldByName("str").String()] = true
		}
	}
	return patterns
}

// inspectExport holds the final table's static site to what a guest may see, and its seed.
func (w *world) inspectExport() {
	// An open match with a person would hold the end back.
	w.must(w.Revoke(w.t.Context(), "ada"))
	w.must(w.Revoke(w.t.Context(), "admin"))
	w.awaitFinal()
	dir, ladder := filepath.Join(w.t.TempDir(), "site"), w.ladder()
	w.must(export.Site(w.t.Context(), dir, export.Options{Ledger: w.Ledger, Tournament: ladder, Games: []rules.Ruleset{w.tournament.Game.Rules}}))
	replays := 0
	w.must(filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(path)
		if filepath.Base(filepath.Dir(path)) == "replays" {
			content, replays = append(content, w.records(content)...), replays+1
		}
		w.inspect(guest, fmt.Sprint("the export of seed ", ladder.Seed), string(content))
		return err
	}))
	if replays == 0 {
		w.t.Error("no replay was exported")
	}
	for _, file := range []string{w.database, w.database + "-wal"} {
		content, err := os.ReadFile(file)
		w.must(err)
		assertAbsent(w.t, "the database", content, append(w.tokens[author:], w.sessions[author:]...)...)
	}
}
