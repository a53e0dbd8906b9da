package export

import (
	"bytes"
	"context"
	_ "embed"
	"fmt"
	"io"
	"net/http"
	"regexp"

	"github.com/botarena/botarena/arena/replay"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/runner/web/layout"
	"github.com/botarena/botarena/runner/web/viewer"
)

//go:embed replay.js
var loader []byte

// policy finds the rule by which a saved replay loads no other file.
var policy = regexp.MustCompile(`<meta http-equiv="Content-Security-Policy"[^>]*>`)

func replayPage(number int64) string { return fmt.Sprintf("replay.html?match=%d", number) }

// player writes one page that plays every match. A page on the disk may load neither
// modules nor data, only classic scripts. So this is the viewer's self-contained page,
// into which replay.js puts the tape that the address asks for.
type player struct {
	exporter
	tapes   *http.ServeMux
	written bool
}

func newPlayer(e exporter, private bool) *player {
	p := &player{exporter: e, tapes: http.NewServeMux()}
	viewer.Register(p.tapes, viewer.Options{
		Site: layout.New(), Ledger: e.Ledger, Games: e.Games,
		MayReadLog: func(*http.Request, *leaderboard.Tournament, string) bool { return !private },
	})
	return p
}

func (p *player) add(ctx context.Context, number int64, match *replay.Replay) error {
	if !p.written {
		if err := p.writePage(match); err != nil {
			return err
		}
		p.written = true
	}
	address := fmt.Sprintf("/api/tournaments/%s/matches/%d", layout.Segment(p.Tournament.Ref()), number)
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return err
	}
	tape := answer{header: http.Header{}}
	if p.tapes.ServeHTTP(&tape, request); tape.status != http.StatusOK {
		return fmt.Errorf("%s cannot be shown: %s", match.Match, bytes.TrimSpace(tape.Bytes()))
	}
	return p.create(fmt.Sprintf("tapes/%d.js", number), contents(fmt.Appendf(nil, "playTape(%s);\n", tape.Bytes())))
}

func (p *player) writePage(match *replay.Replay) error {
	var page bytes.Buffer
	if err := viewer.WriteHTML(&page, match, p.Drawing); err != nil {
		return err
	}
	shared := bytes.Replace(policy.ReplaceAll(page.Bytes(), nil), []byte("</body>"), []byte(`<script src="assets/replay.js"></script></body>`), 1)
	if err := p.create("replay.html", contents(shared)); err != nil {
		return err
	}
	return p.create("assets/replay.js", contents(loader))
}

func contents(data []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}
}

// answer keeps what a handler writes.
type answer struct {
	bytes.Buffer
	header http.Header
	status int
}

func (a *answer) Header() http.Header    { return a.header }
func (a *answer) WriteHeader(status int) { a.status = status }
