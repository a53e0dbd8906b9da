//go:build linux

// Package soak puts one real server through use, abuse and kill -9, and then checks that
// nothing was lost, doubled or leaked. README.md has the method and the last figures.
package soak

import (
	"flag"
	"maps"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"time"
)

var (
	length = flag.Duration("soak", 0, "soak for at least this long, half of it without a kill")
	seed   = flag.Uint64("seed", 1, "decides what the visitors do, and when the server is killed")
	pause  = flag.Duration("pause", 0, "rest for this long after each round, to leave the machine to other work")
	binary = flag.String("binary", "", "the absolute `path` of a botarena to soak, in place of one built now")
)

// minKills are made however long that takes.
const minKills = 5

// soak is one folder, and the servers that follow each other in it.
type soak struct {
	*testing.T
	binary, dir string
	dice        *rand.Rand
	server      *server
	// cups and searches count those that have been begun.
	cups, searches int
	// edition counts the edits of the bot "edited".
	edition int
	// tokens has each team's.
	tokens map[string]string

	mu sync.Mutex
	// shown holds all that a server has shown or acknowledged, and tally counts what was done.
	shown facts
	tally map[string]int
}

func TestSoak(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds the program, and takes a quarter of a minute")
	}
	s := newSoak(t)
	began := time.Now()
	for kills := 0; kills < minKills || time.Since(began) < *length/2; kills++ {
		s.renewCup()
		s.start()
		for range s.dice.IntN(1 + int(length.Minutes())/4) {
			s.round(never)
		}
		s.round(s.dice.IntN(visitsInRound()))
	}

	// A restart would hide a leak, so one server now carries on. Its first spell fills its caches.
	s.start()
	first := s.calmSpell(began)
	for s.calmSpell(began); time.Since(began) < *length; {
		s.calmSpell(began)
	}
	s.checkFlat(first)

	s.kill()
	s.start()
	s.auditSite()
	s.stop()
	s.auditDatabase()
	s.auditEditions()
	for _, what := range slices.Sorted(maps.Keys(s.tally)) {
		t.Logf("%7d %s", s.tally[what], what)
	}
}

// calmSpell has some rounds with no kill, and then takes a reading.
func (s *soak) calmSpell(began time.Time) reading {
	for range 1 + int(length.Minutes())/2 {
		s.round(never)
	}
	now := s.atRest()
	s.Logf("at rest after %v: %v", time.Since(began).Round(time.Second), now)
	return now
}

func (s *soak) count(what string, n int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tally[what] += n
}
