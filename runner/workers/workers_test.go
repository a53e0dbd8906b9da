package workers

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/internal/testenv"
	"github.com/botarena/botarena/internal/testgame"
	"github.com/botarena/botarena/internal/testsandbox"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/runner"
	"github.com/botarena/botarena/runner/config"
	"github.com/botarena/botarena/runner/format"
	"github.com/botarena/botarena/runner/upload"
)

func sameAsLocal(t *testing.T, tournament config.Tournament, got []leaderboard.Match) {
	t.Helper()
	if want := start(t, tournament, runner.Options{})(); len(want) == 0 || !reflect.DeepEqual(got, want) {
		t.Errorf("workers played\n%+v\nand this machine\n%+v", got, want)
	}
}

// script writes a bot that reads the number to name from a file outside the tournament's folder.
func script(t *testing.T) config.Tournament {
	tournament := cup(t, 4, config.Bot{Name: "a", Builtin: "dice"}, config.Bot{Name: "b", Command: []string{"./bot.sh"}, Files: []string{"bot.sh", "../number"}})
	tournament.Dir = filepath.Join(tournament.Dir, "cup")
	const text = `#!/bin/sh
read number <../number || exit
while read -r line; do case $line in
*'"start"'*) echo '{"type":"ready"}' ;;
*'"turn"'*) tick=${line#*'"tick":'}; echo "{\"tick\":${tick%%,*},\"action\":{\"add\":$number}}" ;;
esac; done`
	err := errors.Join(os.Mkdir(tournament.Dir, 0o700), os.WriteFile(tournament.Path("bot.sh"), []byte(text), 0o700), os.WriteFile(tournament.Path("../number"), []byte("9\n"), 0o600))
	if err != nil {
		t.Fatal(err)
	}
	return tournament
}

func TestACommandsFilesAreFetchedAndADamagedCacheIsMended(t *testing.T) {
	testenv.Program(t, "sh")
	f, tournament, cache := newCluster(t, time.Minute), script(t), t.TempDir()
	for range 2 {
		stop := f.hire(testgame.Game, cache)
		sameAsLocal(t, tournament, f.start(tournament)())
		cached, _ := filepath.Glob(filepath.Join(cache, ".bots", "copies", "*", "files", "number"))
		if err := stop(); err != nil || len(cached) != 1 || os.WriteFile(cached[0], []byte("0\n"), 0o600) != nil {
			t.Fatal(cached, err)
		}
	}
}

func TestAWorkerGetsTheVeryFilesThatPlayAtHome(t *testing.T) {
	testenv.Program(t, "sh")
	f, tournament := newCluster(t, time.Minute), script(t)
	text, _ := os.ReadFile(tournament.Path("bot.sh"))
	optional := strings.Replace(string(text), "read number <../number || exit", "number=$(cat optional node_modules/.bin/n | tr -d '\\n')", 1)
	err := errors.Join(
		os.WriteFile(tournament.Path("bot.sh"), []byte(optional), 0o700), os.WriteFile(tournament.Path("optional"), []byte("1"), 0o600),
		os.MkdirAll(tournament.Path("node_modules/n/dist"), 0o700), os.WriteFile(tournament.Path("node_modules/n/dist/n"), []byte("2"), 0o600),
		os.Mkdir(tournament.Path("node_modules/.bin"), 0o700), os.Symlink("../n/dist/n", tournament.Path("node_modules/.bin/n")),
	)
	if err != nil {
		t.Fatal(err)
	}
	tournament.Bots[1].Files = []string{"node_modules"}
	f.hire(testgame.Game, t.TempDir())
	matches := f.start(tournament)()
	if seats := matches[0].Seats; max(seats[0].Score, seats[1].Score) != 5*12 {
		t.Errorf("%+v", seats)
	}
	sameAsLocal(t, tournament, matches)
}

func TestAnUploadIsSandboxedOnAWorkerUnderTheCoordinatorsConfig(t *testing.T) {
	testsandbox.Need(t)
	shell := upload.Language{Extensions: []string{".sh"}, Run: []string{"sh", "{entry}"}, Env: []string{"NUMBER=9"}}
	store, err := upload.Open(t.TempDir(), upload.Config{Languages: map[string]upload.Language{"sh": shell}}, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer store.Close()
	tournament := script(t)
	text, _ := os.ReadFile(tournament.Path("bot.sh"))
	confined := strings.Replace(string(text), "read number <../number", "number=$NUMBER; test ! -e "+tournament.Dir, 1)
	verdict, _ := store.Add(t.Context(), upload.Upload{Name: "bot.sh", Data: []byte(confined)})
	loaded, err := store.Load(t.Context(), verdict.Hash)
	if err != nil {
		t.Fatal(verdict, err)
	}
	tournament.Bots[1] = config.Bot{Name: "b", Upload: loaded}
	f := newCluster(t, time.Minute)
	f.hire(testgame.Game, t.TempDir())
	matches := start(t, tournament, runner.Options{Workers: f.Coordinator, OnlyWorkers: true})()
	if seats := matches[0].Seats; max(seats[0].Score, seats[1].Score) != 45 || f.Status().Played != 4 {
		t.Errorf("%+v, %+v", seats, f.Status())
	}
}

func TestAWorkerWithOtherRulesSaysWhyAndVoidsNothing(t *testing.T) {
	f, tournament, newer := newCluster(t, time.Minute), cup(t, 2), *testgame.Game
	newer.Version++
	f.hire(&newer, t.TempDir())
	wait := f.start(tournament)
	f.awaitLog(`msg="a worker declined a match"`)
	f.awaitLog("the coordinator has version 1 of sums, and this program has version 2")
	f.hire(testgame.Game, t.TempDir())
	sameAsLocal(t, tournament, wait())
}

func TestAWorkerOnWhichABotCannotStartDeclines(t *testing.T) {
	testenv.Program(t, "sh")
	f, tournament := newCluster(t, time.Minute), script(t)
	// Only the coordinator has the real folder.
	text, _ := os.ReadFile(tournament.Path("bot.sh"))
	_ = os.WriteFile(tournament.Path("bot.sh"), []byte(strings.Replace(string(text), "../number", "$BOTARENA_DIR/../number", 1)), 0o700)
	tournament.Bots[1].Files = []string{"bot.sh"}
	f.hire(testgame.Game, t.TempDir())
	ctx, cancel := context.WithCancel(t.Context())
	options := runner.Options{Database: filepath.Join(t.TempDir(), "test.db"), Workers: f.Coordinator, OnlyWorkers: true}
	ended := make(chan error)
	go func() { _, err := runner.Run(ctx, tournament, options); ended <- err }()
	f.awaitLog("bot b cannot start")
	if cancel(); !errors.Is(<-ended, context.Canceled) || len(stored(t, options.Database)) > 0 {
		t.Error("the bot was made to play")
	}
}

func TestWhatCannotTravelStaysOrIsRefused(t *testing.T) {
	f := newCluster(t, time.Minute)
	f.hire(testgame.Game, t.TempDir())
	f.awaitLog("a worker joined")
	own := config.Bot{Name: "own", Go: testgame.Always(2), Version: "1"}
	secretive := t.TempDir()
	for name, text := range map[string]string{"bot.sh": "# The key is in .env", ".env": "KEY=secret"} {
		if err := os.WriteFile(filepath.Join(secretive, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for why, bot := range map[string]config.Bot{"part of this program": own, "joins through this server": {Name: "guest", Connect: true},
		"sent only if the config gives it dir or files": {Name: "loose", Command: []string{"sh"}},
		"mentions .env, which may hold secrets":         {Name: "secretive", Dir: secretive, Command: []string{"sh", "bot.sh"}}} {
		options := runner.Options{Database: filepath.Join(t.TempDir(), "test.db"), Workers: f.Coordinator, OnlyWorkers: true}
		if _, err := runner.Run(t.Context(), cup(t, 2, bot, config.Bot{Builtin: "one"}), options); err == nil || !strings.Contains(err.Error(), why) {
			t.Errorf("%s: %v", bot.Name, err)
		}
	}
	matches := start(t, cup(t, 20, own, config.Bot{Builtin: "one"}), runner.Options{Workers: f.Coordinator})()
	if len(matches) != 20 || f.Status().Totals != (Totals{}) {
		t.Errorf("%d matches, %+v", len(matches), f.Status())
	}
}

func TestForgedResultsAreRejectedAndTheirWorkerDismissed(t *testing.T) {
	f, tournament := newCluster(t, time.Minute), cup(t, 6)
	cheat, wait := f.puppet(), f.start(tournament)
	var last answer
	for _, forge := range []func(*report){
		func(r *report) { r.Result.Standings[0].Rank += 5 },
		func(r *report) { r.Result.Inputs = r.Result.Inputs[:3] },
		func(r *report) { r.Result.Records[1].Moves = -1 },
		func(r *report) { r.Result.Fingerprint++ },
		func(r *report) { r.Result = nil },
	} {
		j, message := f.grab(cheat)
		news := f.play(cheat, j, message)
		forge(news)
		last, _ = cheat.ask(t.Context(), time.Minute, cheat.reports(), news)
		_ = message.Ack()
	}
	if status := f.Status(); status.Rejected != 5 || status.Played != 0 || !strings.Contains(last.Dismissal, "rejected") {
		t.Errorf("%+v, %+v", status, last)
	}
	f.hire(testgame.Game, t.TempDir())
	sameAsLocal(t, tournament, wait())
}

func TestASilentWorkersJobIsPlayedAgainAndItsLateResultIsDropped(t *testing.T) {
	f, tournament := newCluster(t, time.Second), cup(t, 4)
	silent, wait := f.puppet(), f.start(tournament)
	j, message := f.grab(silent)
	late := f.play(silent, j, message)
	f.hire(testgame.Game, t.TempDir())
	matches := wait()
	if !silent.deliver(t.Context(), late) || f.Status().Stale == 0 || f.Status().Played != 4 {
		t.Errorf("%+v", f.Status())
	}
	sameAsLocal(t, tournament, matches)
}

func TestAJobThatKeepsFailingOrVanishingIsVoid(t *testing.T) {
	t.Run("failing", func(t *testing.T) {
		t.Parallel()
		f, tournament := newCluster(t, time.Minute), cup(t, 2, config.Bot{Builtin: "one"}, config.Bot{Builtin: "two"}, config.Bot{Name: "uno", Builtin: "one"})
		tournament.Game.Options = map[string]any{"panic_on": 2}
		f.hire(testgame.Game, t.TempDir())
		var void []string
		for _, match := range f.start(tournament)() {
			if match.Void != "" {
				void = append(void, match.Void)
			}
		}
		if len(void) != 4 || !strings.Contains(void[0], "failed 5 times") || !strings.Contains(void[0], "an unlucky number") {
			t.Errorf("%q", void)
		}
	})
	t.Run("vanishing", func(t *testing.T) {
		t.Parallel()
		f := newCluster(t, time.Minute)
		doomed, wait := f.puppet(), f.start(cup(t, 2))
		for range maxAttempts {
			// The other job is played, and the first goes back as it would once its lease was up.
			j, message := f.grab(doomed)
			for !strings.HasSuffix(j.Order.ID, "/1") {
				doomed.take(t.Context(), message)
				j, message = f.grab(doomed)
			}
			_ = message.Nak()
		}
		f.hire(testgame.Game, t.TempDir())
		if matches := wait(); !strings.Contains(matches[0].Void, "vanished") || matches[1].Void != "" {
			t.Errorf("%+v", matches)
		}
	})
}

func TestAResultLargerThanAMessageArrives(t *testing.T) {
	f, tournament := newCluster(t, time.Minute), cup(t, 2)
	w, wait := f.puppet(), f.start(tournament)
	j, message := f.grab(w)
	news := f.play(w, j, message)
	news.Result.Records[0].Log = []arena.LogEntry{{Text: strings.Repeat("x", 2<<20)}}
	if !w.deliver(t.Context(), news) || f.Status().Played != 1 {
		t.Errorf("%+v", f.Status())
	}
	f.hire(testgame.Game, t.TempDir())
	wait()
}

func TestALadderIsPlayedByWorkers(t *testing.T) {
	f, tournament := newCluster(t, time.Minute), cup(t, 0)
	tournament.Format.Kind = format.KindLadder
	f.hire(testgame.Game, t.TempDir())
	ctx, cancel := context.WithCancel(t.Context())
	options := runner.Options{Database: filepath.Join(t.TempDir(), "test.db"), Workers: f.Coordinator, OnlyWorkers: true}
	ladder, err := runner.StartLadder(ctx, tournament, options)
	if err == nil {
		err = ladder.Enter(ctx, config.Bot{Name: "late", Builtin: "two"})
	}
	if err != nil {
		t.Fatal(err)
	}
	testenv.Await(t, "the late bot to play", func() bool { return strings.Contains(fmt.Sprint(stored(t, options.Database)), " late ") })
	if cancel(); !errors.Is(ladder.Wait(), context.Canceled) || f.Status().Played < int64(len(stored(t, options.Database))) {
		t.Errorf("%v, %+v", ladder.Wait(), f.Status())
	}
}

func TestOnlyTheSecretLetsIn(t *testing.T) {
	f := newCluster(t, time.Minute)
	secret, address, _ := strings.Cut(strings.TrimPrefix(f.server.WorkerURL, "nats://worker:"), "@")
	for _, user := range []string{"", "worker:guess@", "coordinator:" + secret + "@"} {
		options := WorkerOptions{Link: Link{URL: "nats://" + user + address, Log: f.log}, Cache: t.TempDir()}
		if err := Work(t.Context(), options); err == nil || !strings.Contains(err.Error(), "refused the secret") {
			t.Errorf("%q: %v", user, err)
		}
	}
	if _, err := Coordinate(t.Context(), CoordinatorOptions{Link: f.server.Link}); err == nil || !strings.Contains(err.Error(), "another coordinator") {
		t.Error(err)
	}
}

func TestAWorkerMayDoOnlyWhatItNeeds(t *testing.T) {
	f := newCluster(t, time.Minute)
	w := f.puppet()
	for _, subject := range []string{
		f.jobs(), "$O." + f.files() + ".M.name", "$O." + f.files() + ".C.name", "_INBOX.coordinator", "$SYS.REQ.SERVER.PING",
		"$JS.API.STREAM.PURGE." + f.queue(), "$JS.API.STREAM.DELETE." + f.queue(), "$JS.API.STREAM.MSG.GET." + f.queue(),
		"$JS.API.STREAM.CREATE.own", "$JS.API.STREAM.UPDATE.OBJ_" + f.files(), "$JS.API.STREAM.PURGE.OBJ_" + f.files(),
		"$JS.API.CONSUMER.CREATE." + f.queue() + ".own", "$JS.API.CONSUMER.DELETE." + f.queue() + "." + consumerName,
	} {
		_ = w.conn.Publish(subject, nil)
		f.awaitLog(fmt.Sprintf(`Violation for Publish to \"%s\"`, subject))
	}
	for _, subject := range []string{">", f.jobs(), f.reports(), f.heartbeats(), "_INBOX.>", "$O.>"} {
		_, _ = w.conn.Subscribe(subject, func(*nats.Msg) {})
		f.awaitLog(fmt.Sprintf(`Violation for Subscription to \"%s\"`, subject))
	}
}

func TestAWorkerGetsOnlyTheTournamentsFilesAndNoMasterSeed(t *testing.T) {
	f, tournament := newCluster(t, time.Minute), cup(t, 2)
	tournament.Seed = new(int64(123456789012345))
	w, wait := f.puppet(), f.start(tournament)
	j, message := f.grab(w)
	seen := string(message.Data())
	for _, hash := range append(j.Order.Bots, j.Order.Game) {
		if _, err := w.ask(t.Context(), time.Minute, w.wants(), &want{Job: j.ID, Hash: hash}); err != nil {
			t.Fatal(err)
		}
		store, _ := w.js.ObjectStore(t.Context(), w.files())
		text, _ := store.GetString(t.Context(), hash)
		seen += text
	}
	if !strings.Contains(seen, `"game":"sums"`) || strings.Contains(seen, "123456789012345") {
		t.Error(seen)
	}
	if _, err := w.fetch(t.Context(), j, "test.db"); err == nil || !strings.Contains(err.Error(), errNoSuchFile.Error()) {
		t.Error(err)
	}
	_ = message.Nak()
	f.hire(testgame.Game, t.TempDir())
	wait()
}

func TestWorkersPlayTeamsAndChance(t *testing.T) {
	testenv.Program(t, "sh")
	f, tournament := newCluster(t, time.Minute), script(t)
	tournament.Bots = append(tournament.Bots, config.Bot{Name: "c", Builtin: "two"})
	tournament.Game.Options = map[string]any{"teams": [][]string{{"a", "b"}}, "luck": testgame.InPlay}
	f.hire(testgame.Game, t.TempDir())
	sameAsLocal(t, tournament, f.start(tournament)())
}
