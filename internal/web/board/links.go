package board

import (
	"fmt"
	"net/url"
)

// links makes the links from one page to the others of a tournament.
type links struct {
	root, ref string
	// static is set when the pages are files.
	static *staticSite
}

func (l links) to(p address) string {
	if l.static != nil {
		return l.root + l.static.file(p)
	}
	return l.root + p.path(l.ref, nil)
}

// Static reports whether the page is a file, with no server behind it.
func (l links) Static() bool { return l.static != nil }

// Overview returns the link to the tournament's own page.
func (l links) Overview() string { return l.to(address{}) }

// Bot returns the link to a bot's page.
func (l links) Bot(name string) string { return l.to(address{view: botView, Bot: name}) }

// Matches returns the link to the matches between two bots. Either name may be "" for any.
func (l links) Matches(bot, opponent string) string {
	return l.to(address{view: matchList, Bot: bot, Opponent: opponent})
}

// Replay returns the link to a match's replay, or "" if an export lacks it.
func (l links) Replay(number int64) string {
	if l.static == nil {
		return fmt.Sprintf("%s/%d", l.Matches("", ""), number)
	}
	if page, saved := l.static.ReplayPages[number]; saved {
		return l.root + page
	}
	return ""
}

// download is a link to a page's data.
type download struct{ Text, Href string }

func (l links) downloads(p address) []download {
	if l.static != nil {
		return nil
	}
	p = p.at(0, 0)
	return []download{
		{"JSON", l.root + "api/" + p.path(l.ref, nil)},
		{"CSV", l.root + "api/" + p.path(l.ref, url.Values{"format": {"csv"}})},
	}
}
