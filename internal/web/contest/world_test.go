package contest_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/botarena/botarena/internal/testenv"
	"github.com/botarena/botarena/internal/testgame"
	"github.com/botarena/botarena/internal/web/layout"
	"github.com/botarena/botarena/internal/web/ops"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/runner"
	"github.com/botarena/botarena/runner/config"
	"github.com/botarena/botarena/runner/format"
	"github.com/botarena/botarena/runner/room/wire"
	"github.com/botarena/botarena/runner/workers"
)

// The visitors. The author is ada, and the rival bea.
const (
	guest = iota
	author
	rival
	admin
	visitors
)

var visitorNames = [visitors]string{"a guest", "ada", "bea", "admin"}

// secret is a text that only some visitors may ever be sent.
type secret struct {
	what, text string
	readers    []int
}

// world is a site with every part in use: a contest, the tournament "club" that waits for
// its people, one whose game has failed, a private room and a queue for workers.
type world struct {
	*served
	routes  *http.ServeMux
	secrets []secret
	// tokens and sessions are by visitor.
	tokens, sessions [visitors]string
	// invited holds the addresses of the club's entrants, by name.
	invited map[string]string
	// places fills the gaps in the addresses of a table's rows.
	places *strings.Replacer
}

func (w *world) hide(what string, text any, readers ...int) {
	w.secrets = append(w.secrets, secret{what, fmt.Sprint(text), readers})
}

// inspect fails the test if a visitor was sent a secret that is not theirs, and that they had not sent.
func (w *world) inspect(visitor int, sent, got string) {
	w.t.Helper()
	for _, s := range w.secrets {
		if strings.Contains(got, s.text) && !strings.Contains(sent, s.text) && !slices.Contains(s.readers, visitor) {
			w.t.Errorf("%s showed %s to %s", sent, s.what, visitorNames[visitor])
		}
	}
}

func newWorld(t *testing.T) *world {
	t.Parallel()
	w := &world{served: &served{t: t, tournament: cup(config.Contest{}), database: filepath.Join(t.TempDir(), "cup.db")}}
	crew := w.startCrew()
	w.extend = func(routes *http.ServeMux, pages *layout.Site) {
		w.routes = routes
		ops.RegisterWorkers(routes, pages, crew)
	}
	w.start()
	w.hide("the server's folder", filepath.Dir(w.database))
	w.fillContest()
	w.startClub()
	w.playVoidMatch()
	unlisted, unused := w.makeRoom(`{"game":"sums","private":true}`), path.Base(w.invitation())
	w.hide("a private room", unlisted)
	w.hide("an unused invitation", unused)
	w.places = strings.NewReplacer("VERSION", w.rows()["one"].Version, "MATCH", w.publicMatchOf("ada"), "UNLISTED", unlisted, "INVITATION", unused,
		"BOOTH", path.Base(w.invited["Hal"]), "GATE", path.Base(w.invited["remote"]))
	return w
}

func (w *world) startCrew() *workers.Coordinator {
	queue, err := workers.Embed(workers.ServerOptions{Listen: "127.0.0.1:0", Dir: filepath.Join(w.t.TempDir(), "queue"), Key: []byte("key")})
	w.must(err)
	w.t.Cleanup(queue.Close)
	crew, err := workers.Coordinate(w.t.Context(), workers.CoordinatorOptions{Link: queue.Link})
	w.must(err)
	w.t.Cleanup(crew.Close)
	w.hide("the workers' address", queue.WorkerURL)
	return crew
}

const source, fileName = "my-own-source", "my-own-file"

func (w *world) fillContest() {
	w.tokens = [visitors]string{author: w.join(w.invitation(), "ada"), rival: w.join(w.invitation(), "bea"), admin: w.join(w.AdminLink, "")}
	for visitor := author; visitor < visitors; visitor++ {
		w.equip(visitor)
	}
	w.hide("the admin's link", path.Base(w.AdminLink))
	w.hide("the contest's seed", w.ladder().Seed)
	for _, text := range []string{private, marked, source, fileName} {
		w.hide(text, text, author, admin)
	}
	// While the ladder is paused, the module plays only its trial.
	w.must(w.Pause(w.t.Context(), true))
	entry := module("")
	// A module may end in a section of its own, here named x.
	entry.Name, entry.Data = fileName+".wasm", append(entry.Data, fmt.Sprintf("\x00%c\x01x%s", len(source)+2, source)...)
	if v := w.submit(w.tokens[author], entry); v.Status != leaderboard.StatusPlaying {
		w.t.Fatalf("%+v", v)
	}
	w.hide("a bot's address", path.Base(w.enter(w.tokens[author])))
	w.must(w.Pause(w.t.Context(), false))
	w.hide("ada's room", w.play(w.tokens[author]), author)
}

// equip gives a visitor a new token and a new session.
func (w *world) equip(visitor int) {
	account, err := w.Account(w.t.Context(), visitorNames[visitor])
	w.must(err)
	secrets, err := w.Ledger.Issue(w.t.Context(),
		leaderboard.Credential{Kind: leaderboard.Token, Account: account.ID}, leaderboard.Credential{Kind: leaderboard.Session, Account: account.ID})
	w.must(err)
	w.tokens[visitor], w.sessions[visitor] = secrets[0], secrets[1]
	w.hide("a token", secrets[0])
	w.hide("a session", secrets[1])
}

// startClub starts four matches on one seed, each of which waits for Hal and Ida.
func (w *world) startClub() {
	const script = `while read line; do case $line in *'"start"'*) echo club-stderr >&2; echo '{"type":"ready"}';; esac; done # club-command`
	club := config.Tournament{
		Name: "club", Dir: w.t.TempDir(), Game: config.Game{Rules: hands, Players: 4}, Format: format.Config{Games: 4},
		Limits: config.Limits{Start: time.Minute, Connect: time.Hour, Reconnect: time.Hour},
		Bots: []config.Bot{
			{Name: "Hal", Human: true}, {Name: "Ida", Human: true}, {Name: "remote", Connect: true},
			{Name: "local", Command: []string{testenv.Program(w.t, "sh"), "-c", script}},
		},
	}
	ctx, cancel := context.WithCancel(context.Background())
	invitations := make(chan runner.Invited, len(club.Bots))
	var running sync.WaitGroup
	running.Go(func() {
		defer close(invitations)
		_, err := runner.Run(ctx, club, runner.Options{Database: w.database, Host: w.site, Concurrency: 1, Notify: func(event runner.Event) {
			if invited, ok := event.(runner.Invited); ok {
				invitations <- invited
			}
		}})
		if !errors.Is(err, context.Canceled) {
			w.t.Errorf("the club ended with %v", err)
		}
	})
	w.t.Cleanup(running.Wait)
	w.t.Cleanup(cancel)
	w.invited = map[string]string{}
	for range 3 {
		invited := <-invitations
		w.invited[invited.Bot] = invited.URL
		w.hide(invited.Bot+"'s address", path.Base(invited.URL))
	}
	w.connect(w.invited["remote"])
	w.await("the club's first match", func() bool {
		info, _ := w.site.Room(path.Base(w.invited["Hal"]))
		return len(info.Seats) > 0
	})
	w.hide("the club's seed", w.stored("club").Seed)
	w.hide("a command", "club-command")
	w.hide("the stderr of a match that is private", "club-stderr")
}

func (w *world) playVoidMatch() {
	broken := config.Tournament{
		Name: "broken", Game: config.Game{Rules: testgame.Game, Players: 2, Options: map[string]any{"panic_on": 2}},
		Format: format.Config{Games: 2}, Bots: w.tournament.Bots,
	}
	if _, err := runner.Run(w.t.Context(), broken, runner.Options{Database: w.database}); !errors.Is(err, runner.ErrVoid) {
		w.t.Fatalf("got %v", err)
	}
	w.hide("why a match is void", "an unlucky number")
}

func (w *world) stored(name string) *leaderboard.Tournament {
	t, err := w.Ledger.Tournament(w.t.Context(), name)
	w.must(err)
	return t
}

func (s *served) makeRoom(body string) (id string) {
	r, err := http.NewRequest(http.MethodPost, s.URL()+"api/rooms", strings.NewReader(body))
	s.must(err)
	var info wire.Info
	s.must(rules.JSON.Decode([]byte(s.send(r).body), &info))
	return info.ID
}

// hands is the test game with hidden information: each seat is shown its own hand.
var hands = func() rules.Ruleset {
	game := *testgame.Game
	game.Name = "hands"
	game.Resolve = func(config *testgame.Config) (rules.Spec, error) {
		spec, err := testgame.Game.Resolve(config)
		spec.Hidden = true
		return spec, err
	}
	game.New = func(config *testgame.Config, seats int, seated rules.Seats, env *rules.Env) rules.State[testgame.View, testgame.Action] {
		return dealt{testgame.Game.New(config, seats, seated, env)}
	}
	return &game
}()

type dealt struct {
	rules.State[testgame.View, testgame.Action]
}

func (d dealt) Observe(seat int, view *testgame.View) {
	d.State.Observe(seat, view)
	view.Padding = handOf(seat)
}

func handOf(seat int) string {
	if seat == rules.Public {
		return "no hand"
	}
	return fmt.Sprint("the hand of ", seat)
}
