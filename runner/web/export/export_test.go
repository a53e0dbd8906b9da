package export_test

import (
	"fmt"
	"html"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/botarena/botarena/arena/replay"
	"github.com/botarena/botarena/internal/testbrowser"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/rules/builtin"
	"github.com/botarena/botarena/runner"
	"github.com/botarena/botarena/runner/config"
	"github.com/botarena/botarena/runner/web/export"
)

const cup = `
name = "<i>cup?"
seed = 918273645
game = { name = "tron" }
format = { kind = "swiss", rounds = 3, games = 6 }
bot = [
	{ name = "../up", builtin = "greedy" }, { name = "<i>b", builtin = "random" },
	{ name = "蛇", builtin = "greedy" }, { name = "a#?%", builtin = "random" },
]`

const cupMatches = 36

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func played(t *testing.T) export.Options {
	file, database := filepath.Join(t.TempDir(), "cup.toml"), filepath.Join(t.TempDir(), "botarena.db")
	check(os.WriteFile(file, []byte(cup), 0o600))
	must(runner.Run(t.Context(), must(config.Load(file, builtin.Games())), runner.Options{Database: database}))
	ledger := must(leaderboard.Open(t.Context(), database))
	t.Cleanup(func() { ledger.Close() })
	return export.Options{Ledger: ledger, Tournament: must(ledger.Tournament(t.Context(), "")), Games: builtin.Games()}
}

func TestSite(t *testing.T) {
	options, dir := played(t), filepath.Join(t.TempDir(), "site")
	check(export.Site(t.Context(), dir, options))
	site := os.DirFS(dir)

	t.Run("every link leads to a file, and to every replay", func(t *testing.T) {
		replays := map[string]bool{}
		for _, page := range append(must(fs.Glob(site, "pages/*")), "index.html") {
			text := string(must(fs.ReadFile(site, page)))
			if strings.Contains(text, "<i>b") || strings.Contains(text, "<i>cup") || strings.Contains(text, "<form") {
				t.Errorf("%s has a name as markup, or a form", page)
			}
			for _, link := range regexp.MustCompile(`(?:href|src)="([^"]*)"`).FindAllStringSubmatch(text, -1) {
				target := must((&url.URL{Path: "/site/" + page}).Parse(html.UnescapeString(link[1])))
				if _, err := fs.Stat(site, strings.TrimPrefix(target.Path, "/site/")); err != nil {
					t.Errorf("%s links to %s: %v", page, link[1], err)
				}
				if match := target.Query().Get("match"); match != "" {
					replays[match] = true
					must(fs.Stat(site, "tapes/"+match+".js"))
				}
			}
		}
		if len(replays) != cupMatches {
			t.Errorf("the pages link to %d replays, want %d", len(replays), cupMatches)
		}
	})

	t.Run("anyone can verify it", func(t *testing.T) {
		front, list := string(must(fs.ReadFile(site, "index.html"))), string(must(fs.ReadFile(site, "matches.csv")))
		for _, want := range []string{"918273645", options.Tournament.Entrants[0].Version, options.Tournament.Entrants[1].Version} {
			if !strings.Contains(front, ">"+want+"</") {
				t.Errorf("the front page lacks %s", want)
			}
		}
		for number := 1; number <= cupMatches; number++ {
			file := must(site.Open(fmt.Sprintf("replays/%d.json", number)))
			match := must(replay.Read(file, builtin.Games()))
			file.Close()
			if err := match.Verify(); err != nil || !strings.Contains(list, fmt.Sprintf("\n%d,%d,%d,", number, match.Seed, match.Ticks)) {
				t.Errorf("match %d is not the one listed, or fails: %v", number, err)
			}
		}
	})

	t.Run("it plays from the disk", func(t *testing.T) {
		tab := testbrowser.Start(t).Open(t, "file://"+filepath.ToSlash(dir)+"/index.html")
		tab.Click(".name a", "<i>b")
		tab.Click(".tabs a", "Losses")
		tab.AwaitText(".tabs [aria-current]", "Losses")
		number := must(strconv.ParseInt(tab.Text(".matches td"), 10, 64))
		match := must(options.Ledger.Match(t.Context(), options.Tournament, number))
		tab.Click(".matches a", "Replay")
		tab.Await(fmt.Sprintf(`document.querySelector("#scrubber").max == %d`, match.Ticks))
		if got, want := tab.Text("aside h1"), match.Seats[0].Bot+" v "+match.Seats[1].Bot; got != want {
			t.Errorf("match %d is headed %q, want %q", number, got, want)
		}
		tab.Click("a", "Back to the tournament")
		tab.AwaitText("h2", "Check these results")
	})
}

func TestAPrunedTournamentIsExportedWithWhatIsLeft(t *testing.T) {
	options := played(t)
	for _, kept := range []int{2, 0} {
		_, _, err := options.Ledger.Prune(t.Context(), options.Tournament, leaderboard.Pruning{Keep: int64(kept)})
		check(err)
		dir := filepath.Join(t.TempDir(), "site")
		pruned, warning := cupMatches-kept, ""
		options.Warn = func(text string) { warning = text }
		check(export.Site(t.Context(), dir, options))
		front, tapes := string(must(os.ReadFile(filepath.Join(dir, "index.html")))), must(filepath.Glob(filepath.Join(dir, "tapes", "*")))
		if !strings.Contains(warning, fmt.Sprint(pruned, " replays")) || len(tapes) != kept || strings.Count(front, "replay.html") != kept || !strings.Contains(front, fmt.Sprint("replays of ", pruned)) {
			t.Errorf("with %d kept: the warning %q, tapes %v, and the page %s", kept, warning, tapes, front)
		}
	}
}

func TestRefusalsLeaveTheDiskAlone(t *testing.T) {
	finished := played(t)
	unfinished, huge, unknown := finished, finished, finished
	unfinished.Tournament, huge.Tournament = new(*finished.Tournament), new(*finished.Tournament)
	check(finished.Ledger.Create(t.Context(), unfinished.Tournament))
	huge.Tournament.Played = export.MaxMatches + 1
	unknown.Games = nil

	parent := t.TempDir()
	check(os.Mkdir(filepath.Join(parent, "mine"), 0o700))
	for _, c := range []struct {
		options   export.Options
		dir, want string
	}{
		{finished, "mine", "already exists"},
		{unfinished, "site", "is not finished"},
		{huge, "site", "at most 10000"},
		{unknown, "site", "tron"},
	} {
		if err := export.Site(t.Context(), filepath.Join(parent, c.dir), c.options); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want an error with %q", err, c.want)
		}
		if left := must(filepath.Glob(filepath.Join(parent, "*", "*"))); len(left) > 0 || len(must(os.ReadDir(parent))) != 1 {
			t.Errorf("%q left %v", c.want, left)
		}
	}
}
