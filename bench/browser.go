package main

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/performance"
	"github.com/chromedp/chromedp"

	"github.com/botarena/botarena/internal/testbrowser"
	"github.com/botarena/botarena/runner/room/wire"
)

//go:embed browser.js
var probeScript string

// showing is a match for the browser to play.
type showing struct {
	name    string
	players int
	// game is the rest of the config's [game] table.
	game string
	// from is the share of the match after which it is busy.
	from float64
}

var showings = []showing{
	{"tron, 2 on 25×25", 2, "name = 'tron'", 0.5},
	{"tron, 8 on 200×200", 8, "name = 'tron', width = 200, height = 200", 0.8},
	{"snake, 4 on 11×11", 4, "name = 'snake', preset = 'battlesnake'", 0.5},
	{"snake, 16 on 100×100", 16, "name = 'snake', preset = 'battlesnake', width = 100, height = 100", 0.8},
	{"brawl, 6 in 31×31", 6, "name = 'brawl'", 0.1},
	{"brawl, 64 in 200×200", 64, "name = 'brawl', max_players = 64, half_size = 100, start_range = 90", 0.02},
}

// browser measures the site in Chromium, in a window of 1280 by 720 that is drawn with no GPU.
func (b *bench) browser() ([]figure, error) {
	ticks := b.size(100_000)
	long := showing{fmt.Sprintf("snake, 8 for %d ticks", ticks), 8, fmt.Sprint("name = 'snake', preset = 'party', max_ticks = ", ticks), 0.5}
	return b.visit(append([]showing{long}, showings...), func(v *visitor) {
		v.load("lobby", "")
		v.load("room", v.quickRoom())
		v.load("replay", replayPath(1))
		v.load("long replay", replayPath(0))
		v.step(long.name+", first seek to the end", "seek(1)")
		v.step(long.name+", later seeks", "seek(0.9, 0.1, 0.8, 0.2, 0.7, 0.3, 0.6, 0.4)")
		v.play(long)
		for i, shown := range showings {
			v.open(replayPath(i + 1))
			v.play(shown)
		}
	})
}

// slowLine opens replays with nothing cached, at 5 Mbit/s and a round trip of 20 ms.
func (b *bench) slowLine() ([]figure, error) {
	all := []showing{showings[0], showings[1], showings[4]}
	return b.visit(all, func(v *visitor) {
		v.line = &network.Conditions{Latency: 20, DownloadThroughput: 5e6 / 8, UploadThroughput: 5e6 / 8}
		for i, shown := range all {
			v.load(shown.name, replayPath(i))
			v.add(shown.name+", ms more to its end", v.call("seek(1)").MS)
		}
	})
}

// visit serves some matches, and returns what a visitor measures.
func (b *bench) visit(all []showing, measure func(*visitor)) ([]figure, error) {
	program, err := exec.LookPath("chromium")
	if err != nil {
		return []figure{{"Chromium", missing}}, nil //nolint:nilerr // a missing program is shown as that
	}
	site, stop, err := b.serveShowings(all)
	if err != nil {
		return nil, err
	}
	defer stop()
	allocator, release := chromedp.NewExecAllocator(b.ctx, testbrowser.Options(program)...)
	defer release()
	ctx, quit := chromedp.NewContext(allocator)
	defer quit()
	v := &visitor{browser: ctx, site: site, err: chromedp.Do(ctx), playFor: max(b.size(3000), 300)}
	defer v.leave()
	measure(v)
	return v.figures, v.err
}

func replayPath(showing int) string { return fmt.Sprintf("tournaments/show%d/matches/1", showing) }

// serveShowings plays one match of each, and serves them.
func (b *bench) serveShowings(all []showing) (url string, stop func(), err error) {
	dir, err := os.MkdirTemp(b.dir, "browser")
	for i := 0; i < len(all) && err == nil; i++ {
		config := fmt.Sprintf("name = 'show%d'\nseed = 1\ngame = { %s, players = %d }\nformat = { games = 1 }\n%s",
			i, all[i].game, all[i].players, bots(all[i].players, "builtin = 'greedy'"))
		if err = os.WriteFile(filepath.Join(dir, configFile), []byte(config), 0o600); err == nil {
			_, err = execute(b.command(dir, b.botarena, "run", configFile))
		}
	}
	if err != nil {
		return "", nil, err
	}
	return openServer(b.command(dir, b.botarena, "serve", "--listen", "127.0.0.1:0"))
}

// visitor measures one page after another, and keeps the first error.
type visitor struct {
	browser, tab context.Context
	closeTab     context.CancelFunc
	site         string
	// line, if set, slows the network.
	line *network.Conditions
	// playFor is in ms.
	playFor int
	figures []figure
	err     error
}

// sample is what a function of browser.js returns, and the ms of CPU that the page spent meanwhile.
type sample struct {
	MS    float64 `json:"ms"`
	Bytes float64 `json:"bytes"`
	Count float64 `json:"count"`
	// script is part of total, which includes drawing.
	script, total float64
}

func (v *visitor) leave() {
	if v.closeTab != nil {
		v.closeTab()
	}
}

// open opens a page with nothing cached, and waits for its first frame.
func (v *visitor) open(path string) sample {
	v.leave()
	v.tab, v.closeTab = chromedp.NewContext(v.browser, chromedp.WithNewBrowserContext())
	_, injecting := chromedp.Call(v.tab, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: probeScript})
	_, enabling := chromedp.Call(v.tab, performance.Enable, performance.EnableParams{TimeDomain: performance.EnableTimeDomainThreadTicks})
	if v.line != nil {
		_, slowing := chromedp.Call(v.tab, network.EmulateNetworkConditionsByRule, network.EmulateNetworkConditionsByRuleParams{MatchedNetworkConditions: []*network.Conditions{v.line}})
		v.err = cmp.Or(v.err, slowing)
	}
	v.err = cmp.Or(v.err, injecting, enabling, chromedp.Do(v.tab, chromedp.EmulateViewport(1280, 720), chromedp.Navigate(v.site+path)))
	return v.call("firstLoad()")
}

func (v *visitor) spent() (script, total float64) {
	got, err := chromedp.Call(v.tab, performance.GetMetrics, cdp.Empty{})
	v.err = cmp.Or(v.err, err)
	ms := map[string]float64{}
	for _, metric := range got.Metrics {
		ms[metric.Name] = 1000 * metric.Value
	}
	return ms["ScriptDuration"], ms["ProcessTime"]
}

func (v *visitor) call(expression string) (s sample) {
	script, total := v.spent()
	if v.err != nil {
		return s
	}
	ctx, cancel := context.WithTimeout(v.tab, time.Minute)
	defer cancel()
	s, v.err = chromedp.Run(ctx, chromedp.Evaluate[sample](expression, chromedp.EvalAwaitPromise))
	s.script, s.total = v.spent()
	s.script, s.total = s.script-script, s.total-total
	return s
}

func (v *visitor) add(label string, value float64) {
	v.figures = append(v.figures, figure{label, value})
}

func (v *visitor) load(name, path string) {
	s := v.open(path)
	v.add(name+", ms to the first frame", s.MS)
	v.add(name+", kB fetched by then", s.Bytes/1000)
	v.add(name+", requests by then", s.Count)
}

func (v *visitor) step(label, expression string) {
	s := v.call(expression)
	v.add(label+", ms", s.MS/s.Count)
	v.add(label+", ms of script", s.script/s.Count)
}

func (v *visitor) play(shown showing) {
	v.call(fmt.Sprintf("seek(%v)", shown.from))
	s := v.call(fmt.Sprintf("play(%d)", v.playFor))
	v.add(shown.name+", frames/s", 1000*s.Count/s.MS)
	v.add(shown.name+", ms of script a frame", s.script/s.Count)
	v.add(shown.name+", ms of all CPU a frame", s.total/s.Count)
}

// quickRoom returns the path of a room whose round starts when somebody comes.
func (v *visitor) quickRoom() string {
	response, err := http.Post(v.site+"api/rooms", "application/json", strings.NewReader(`{"game":"brawl","quick":true}`))
	if err != nil {
		v.err = cmp.Or(v.err, err)
		return ""
	}
	defer response.Body.Close()
	var info wire.Info
	v.err = cmp.Or(v.err, json.NewDecoder(response.Body).Decode(&info))
	return "rooms/" + info.ID
}
