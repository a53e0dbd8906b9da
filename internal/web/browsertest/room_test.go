package browsertest

import (
	"net/http"
	"path"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/botarena/botarena/internal/testbrowser"
	"github.com/botarena/botarena/internal/testenv"
	"github.com/botarena/botarena/rules/tron"
	"github.com/botarena/botarena/runner"
	"github.com/botarena/botarena/runner/config"
	"github.com/botarena/botarena/runner/format"
	"github.com/botarena/botarena/runner/room"
)

const controlled = `document.querySelector("[data-mode=controlled]")`

// repeatUntil acts again and again until something holds in a tab. On a slow machine that
// may take several rounds, which follow each other by themselves.
func repeatUntil(t *testing.T, act func(count int), tab *testbrowser.Tab, holds string) {
	t.Helper()
	for count, began := 0, time.Now(); !testbrowser.Eval[bool](tab, "(() => { try { return Boolean("+holds+") } catch { return false } })()"); count++ {
		if time.Since(began) > 3*time.Minute {
			t.Fatalf("%d tries never brought about %s", count, holds)
		}
		act(count)
		time.Sleep(60 * time.Millisecond)
	}
}

func playByKeyboard(t *testing.T, s *site) {
	player, watcher := s.open(t, s.url), s.open(t, s.url)
	// What the watcher must come to see cannot happen to a piece that nobody steers.
	for _, game := range []struct {
		name   string
		keys   []string
		effect string
	}{
		{"tron", []string{"z", "x"}, `new Set(shown.to.bikes[0].trail).size > 1`},
		{"snake", []string{kb.ArrowUp, kb.ArrowLeft, "s", "d"}, `["x", "y"].every((axis) => new Set(shown.to.snakes[0].body.map((cell) => cell[axis])).size > 1)`},
		{"brawl", []string{" "}, `shown.to.fireballs.some((ball) => ball.owner === 0)`},
	} {
		set(player, "#name", hostile)
		player.AwaitText("#games select", "random (easy)")
		player.Click("button", "Play "+game.name)
		spy(player)
		watcher.Do(chromedp.Navigate(testbrowser.Run(player, chromedp.Location()) + "?watch"))
		spy(watcher)
		watcher.AwaitText("#seats", hostile)
		player.AwaitText("#watchers", "1 watching")
		player.AwaitText("#ping", " ms")
		player.Await("window.shown?.own?.next.tick > shown.to.tick")
		player.Do(chromedp.Focus("#share input"))
		repeatUntil(t, func(count int) { player.Do(chromedp.KeyEvent(game.keys[count%len(game.keys)])) }, watcher, game.effect)
		player.Do(chromedp.Navigate(s.url))
	}
}

func keepASeat(t *testing.T, s *site) {
	line := newLine(t, s, 0)
	host := s.open(t, line.url)
	set(host, "#name", "Ada")
	host.Click("#new-room", "")
	set(host, "[name=title]", hostile)
	set(host, "[name=game]", "snake")
	set(host, "[name=preset]", "party") // its rounds last two minutes, whatever happens
	host.Click("dialog button", "Create")
	host.AwaitText("#seats", "7 free seats")
	host.Click("#seat-actions button", "+ strong")
	host.AwaitText("#seats", "strong")
	host.Click("#seats .remove", "")
	host.AwaitText("#seats", "7 free seats")
	host.Click("#overlay button", "Start")
	host.Await(controlled)

	friend := s.open(t, s.url)
	friend.AwaitText("#rooms", hostile)
	friend.Do(chromedp.Navigate(s.url + "rooms/" + s.Lobby().Rooms[0].ID))
	friend.Await(`document.querySelector("#greeting").open`)
	set(friend, "#greeting input", "Bo")
	friend.Click("#greeting button", "Play")
	friend.Await(controlled)
	friend.Click("#seat-actions button", "Leave")
	friend.AwaitText("#seat-actions", "Take a seat")

	host.Do(chromedp.Reload())
	spy(host)
	host.Await(`shown.you === 0 && shown.names[0] === "Ada" && shown.to.tick > 0 && shown.own`)

	host.Allow("WebSocket")
	host.Allow("Failed to load")
	line.cut()
	host.AwaitText("#overlay", "Reconnecting")
	friend.AwaitText("#seats", "away")
	line.mend()
	host.Await(controlled + ` && !document.querySelector("#overlay").innerText`)
	if seats := host.Text("#seats"); !strings.Contains(seats, "7 free seats") {
		t.Errorf("after coming back twice, the seats are %q", seats)
	}

	friend.Allow("404")
	friend.Do(chromedp.Navigate(s.url + "rooms/gone"))
	friend.AwaitText("#problem", "This room is not here")
}

// enterAda starts two matches of tron between Ada and greedy, and returns her link.
func enterAda(t *testing.T, s *site, game map[string]any, limits config.Limits) (string, <-chan error) {
	invitations, ended := make(chan string, 1), make(chan error, 1)
	options := s.runOptions()
	options.Host = s.Site
	options.Notify = func(event runner.Event) {
		if invited, ok := event.(runner.Invited); ok {
			invitations <- invited.URL
		}
	}
	go func() {
		_, err := runner.Run(t.Context(), config.Tournament{
			Name: "open", Game: config.Game{Rules: tron.Game, Options: game}, Format: format.Config{Games: 2}, Limits: limits,
			// With some seeds, greedy runs head-on into Ada, who never steers.
			Seed: new(int64(1)),
			Bots: []config.Bot{{Name: "Ada", Human: true}, {Builtin: "greedy"}},
		}, options)
		ended <- err
		close(invitations)
	}()
	url, ok := <-invitations
	if !ok {
		t.Fatal(<-ended)
	}
	return url, ended
}

func hearOfAForfeit(t *testing.T, s *site) {
	url, ended := enterAda(t, s, map[string]any{"width": 100, "height": 100, "wrap": true, "tick_ms": 300}, config.Limits{Reconnect: time.Millisecond})
	t.Cleanup(func() { <-ended })
	tab := s.open(t, url)
	tab.Click("#overlay button", "ready")
	tab.Await(controlled)
	tab.Do(chromedp.Navigate(s.url))
	testenv.Await(t, "the forfeit", func() bool {
		info, _ := s.Room(path.Base(url))
		return info.Forfeit != ""
	})
	s.open(t, url).AwaitText("#overlay", "You forfeited your last match: you stayed away")
}

func playInATournament(t *testing.T, s *site) {
	url, ended := enterAda(t, s, map[string]any{"tick_ms": 20}, config.Limits{})
	tab := s.open(t, url)
	live := s.open(t, s.url+"rooms/"+room.LiveID("open"))
	live.AwaitText("#ping", " ms")
	tab.Click("#overlay button", "ready")
	tab.Await(`document.querySelector("#events:not([hidden])") && document.querySelector("#overlay button")`)
	if overlay := tab.Text("#overlay"); strings.Contains(overlay, "replay") {
		t.Errorf("the replay shares its seed with the next match, yet the page says %q", overlay)
	}
	tab.Click("#events button", "")
	tab.Await(`document.querySelector("[data-mode=paused]")`)
	tab.Click("#overlay button", "ready")
	if err := <-ended; err != nil {
		t.Fatal(err)
	}
	for _, each := range []*testbrowser.Tab{live, tab, s.open(t, url)} {
		each.AwaitText("#overlay h2", "The tournament is over")
		each.Await(`[/^Won/, /greedy\s+2–0–0/, /Ada\s+0–0–2/].every((line) => line.test(document.querySelector(".ranks").innerText))`)
	}
	replay := testbrowser.Eval[string](tab, `[...document.querySelectorAll("#overlay a")].at(-1).href`)
	tab.Do(chromedp.Navigate(replay))
	tab.AwaitText("aside h1", "Ada")
	live.Click("#overlay a", "Standings")
	live.AwaitText("table", "Ada")
}

// newRoom makes a room, and returns the address of its page from the site's root.
func newRoom(t *testing.T, s *site, request string) string {
	t.Helper()
	response, err := http.Post(s.url+"api/rooms", "application/json", strings.NewReader(request))
	if err != nil {
		t.Fatal(err)
	}
	response.Body.Close()
	return "rooms/" + s.Lobby().Rooms[0].ID
}

func join(tab *testbrowser.Tab, name string) *testbrowser.Tab {
	tab.Await(`document.querySelector("#greeting").open`)
	set(tab, "#greeting input", name)
	tab.Click("#greeting button", "Play")
	return tab
}

func comeBackFromAStall(t *testing.T, s *site) {
	line := newLine(t, s, 0)
	tab := join(s.open(t, line.url+newRoom(t, s, `{"game":"tron"}`)), "Ada")
	tab.AwaitText("#ping", " ms")
	tab.Allow("WebSocket")
	tab.Allow("Failed to load")
	line.stalled.Store(true)
	tab.AwaitText("#stalled", "No answer")
	tab.AwaitText("#overlay", "Reconnecting")
	// An attempt made now hangs for good, and must be given up.
	time.Sleep(time.Second)
	line.stalled.Store(false)
	tab.AwaitText("#overlay", "Waiting for 1 more player")
	tab.AwaitText("#seats", "you")
}

func keepAPlaceInTheQueue(t *testing.T, s *site) {
	url := s.url + newRoom(t, s, `{"game":"snake","preset":"party","seats":2,"quick":true}`)
	ada := join(s.open(t, url), "Ada")
	ada.AwaitText("#seats", "you")
	bo := join(s.open(t, url), "Bo")
	bo.AwaitText("#wait", "when one is free")
	join(s.open(t, url), "Cy").AwaitText("#wait", "when one is free")
	bo.Do(chromedp.Reload())
	bo.AwaitText("#wait", "when one is free")
	ada.Click("#seat-actions button", "Leave")
	ada.Await(`/Bo|Cy/.test(document.querySelector("#seats").innerText)`)
	if seats := ada.Text("#seats"); !strings.Contains(seats, "Bo") {
		t.Errorf("Bo was first in line, and the seats are %q", seats)
	}
}

func sitOutARoundThatOneLeft(t *testing.T, s *site) {
	// Nobody throws, so the round goes on.
	url := s.url + newRoom(t, s, `{"game":"brawl","seats":3}`)
	ada := join(s.open(t, url), "Ada")
	join(s.open(t, url), "Bo")
	join(s.open(t, url), "Cy")
	ada.Await(controlled)
	ada.Click("#seat-actions button", "Leave")
	ada.AwaitText("#seat-actions", "Take a seat")
	ada.Do(chromedp.Reload())
	ada.Click("#seat-actions button", "Take a seat")
	ada.AwaitText("#wait", "You play in the next round")
	ada.Click("#seat-actions button", "Leave")
	ada.AwaitText("#seat-actions", "Take a seat")
	ada.Sibling(url).AwaitText("#wait", "You play in the next round")
}

func seeTheBoardOnAPhone(t *testing.T, s *site) {
	tab := s.browser.Open(t, s.url+newRoom(t, s, `{"game":"tron"}`), chromedp.EmulateViewport(360, 400, chromedp.EmulateTouch))
	join(tab, "Ada").AwaitText("#seats", "you")
	// The countdown is short here, so what it shows is noted as it appears.
	tab.Await(`(new MutationObserver(() => {
		const controls = document.querySelector("#overlay .controls");
		if (controls) window.hint = controls.textContent;
	}).observe(document.body, { childList: true, subtree: true }), scrollTo(0, 9999), scrollY > 100)`)
	tab.Click("#seat-actions button", "+ random")
	tab.Await(`window.hint?.includes("Swipe") && document.querySelector("canvas").getBoundingClientRect().top >= 0`)
	tab.AwaitText(".ranks", "Moves made")
}
