package bot

import (
	"context"
	"crypto/sha256"
	"fmt"
	"net/netip"
	"net/url"
	"strings"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/internal/battlesnake"
	"github.com/botarena/botarena/rules"
)

// KindURL is a Battlesnake server.
const KindURL = "url"

func init() {
	register(kind{
		name: KindURL,
		is:   func(s *Spec) bool { return s.URL != "" },
		parse: func(word string, _ rules.Info) (Spec, bool, error) {
			spec := Spec{Name: "server", URL: word}
			if address, err := url.Parse(word); err == nil {
				spec.Name = address.Host
			}
			return spec, IsURL(word), nil
		},
		check:  checkURL,
		source: commandSource,
		freeze: func(_ context.Context, _ *Freezer, version *Frozen) error {
			version.URLHash = fmt.Sprintf("%.6x", sha256.Sum256([]byte(version.URL)))
			return nil
		},
		open: openURL,
		whyLocal: func(f *Frozen) string {
			if strings.Contains(f.URL, battlesnake.Port) {
				return folderIsLocal(f)
			} else if len(f.Command) > 0 || isLoopback(f.URL) {
				return "its URL is on this machine"
			}
			return ""
		},
	})
}

// IsURL says whether a word of a command line names a server.
func IsURL(word string) bool {
	word = strings.ToLower(word)
	return strings.HasPrefix(word, "http://") || strings.HasPrefix(word, "https://")
}

func checkURL(s *Spec, c *Checker) {
	if source := commandSource(s, c.Dir); source != nil {
		source.Check(c.Report)
	}
	c.Report(KindURL, battlesnake.CheckURL(s.URL))
	switch inURL := strings.Contains(s.URL, battlesnake.Port); {
	case inURL && len(s.Command) == 0 && c.Valid(KindCommand):
		c.reportf(KindURL, "%s is for a server that botarena starts; add its command, or write the port's number", battlesnake.Port)
	case !inURL && strings.Contains(strings.Join(s.Command, " "), battlesnake.Port):
		c.reportf(KindURL, `the command has %s, so the url needs it too, as in "http://127.0.0.1:%[1]s"`, battlesnake.Port)
	}
	if c.Variant != nil {
		c.Report(KindURL, c.inEachVariant(battlesnake.Check))
	}
}

func openURL(ctx context.Context, r *Runtime, b *Bot) (err error) {
	if len(b.Command) > 0 {
		b.Program, err = r.Copies.Program(ctx, b.Name, b.Folder, b.Line(nil))
	}
	b.server = &battlesnake.Bot{URL: b.URL, Program: b.Program, PublicOnly: b.PublicOnly}
	b.trial = func(m *match) arena.Player { return r.servers.Trial(b.server, m.Match) }
	// The first server in a match seats all of them, since each is told of the others.
	b.seat = func(_ context.Context, m *match, seat int) error {
		if m.Players[seat] == nil {
			names, servers := make([]string, len(m.seats)), make([]*battlesnake.Bot, len(m.seats))
			for i, seat := range m.seats {
				names[i], servers[i] = seat.Bot.Name, seat.Bot.serverFor(seat)
			}
			r.servers.Seat(&m.Match, names, servers)
		}
		return nil
	}
	return err
}

// serverFor returns the bot's own server, if it has one, unless the seat's parameters change its command.
func (b *Bot) serverFor(seat Seat) *battlesnake.Bot {
	if b.server == nil || b.Program == nil {
		return b.server
	}
	if program := b.programFor(seat); program != b.Program {
		return &battlesnake.Bot{URL: b.URL, Program: program}
	}
	return b.server
}

func isLoopback(address string) bool {
	parsed, err := url.Parse(address)
	if err != nil {
		return true
	}
	ip, _ := netip.ParseAddr(parsed.Hostname())
	return ip.Unmap().IsLoopback() || ip.IsUnspecified() || strings.HasSuffix("."+strings.ToLower(parsed.Hostname()), ".localhost")
}
