package tron

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/botarena/botarena/internal/testenv"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/rulestest"
)

const smallMap = "5 4\n#####\n#1  #\n#  2#\n#####\n"

func TestBadOptionsAreRefused(t *testing.T) {
	edit := func(from, to string) options { return options{"map": strings.Replace(smallMap, from, to, 1)} }
	slot := options{"x": 1, "y": 2}
	for _, c := range []struct {
		preset  string
		options options
		want    string
	}{
		{"duel", options{"width": 3}, "width: must be from 4 to 200"},
		{"duel", options{"height": 201}, "height: must be from 4 to 200"},
		{"google2010", options{"width": 5}, "width: must be from 6 to 200"},
		{"duel", options{"trails": "fade"}, "trails: must be one of stay, vanish"},
		{"duel", options{"moves": "turns"}, "moves: must be one of simultaneous, in-turn"},
		{"duel", options{"starts": "random"}, "starts: must be one of seeded, fixed, scattered"},
		{"duel", options{"max_players": 9}, "max_players: must be from 2 to 8"},
		{"duel", options{"tick_ms": 0}, "tick_ms: must be from 1 to 10000"},
		{"duel", options{"max_ticks": -1}, "max_ticks: must be from 0 to 1000000"},
		{"classic", options{"width": 40}, "slots: (75,10) is no free cell of a 40x60 board; move it, or set slots = []"},
		{"duel", options{"slots": []options{slot, slot}}, "slots: (1,2) is listed twice"},
		{"duel", options{"slots": []options{slot}}, "slots: has only one start"},
		{"duel", options{"slots": slices.Repeat([]options{slot}, 9)}, "slots: must list at most 8"},
		{"duel", options{"map": "\n"}, "map: line 1, column 1: must be the width and the height"},
		{"duel", edit("5 4", "5 x"), "map: line 1, column 3: a side must be from 4 to 200"},
		{"duel", edit("5 4", "999999999999 4"), "map: line 1, column 1: a side must be"},
		{"duel", edit("1  #", "1\t#"), `map: line 3, column 3: '\t' is no cell`},
		{"duel", edit("2", "9"), "map: line 4, column 4: '9' is no cell"},
		{"duel", edit("1  #", "1 #"), "map: line 3, column 5: the row has 4 cells, but line 1 says 5"},
		{"duel", edit("1  #", "1  ##"), "map: line 3, column 6: the row has 6 cells"},
		{"duel", edit("5 4", "5 5"), "map: line 6, column 1: the map ends after 4 rows"},
		{"duel", options{"map": smallMap + "\n#####"}, "map: line 7, column 1: one row too many"},
		{"duel", edit("2", "1"), "map: line 4, column 4: a second start 1"},
		{"duel", edit("2", "3"), "map: line 4, column 4: start 3 has no start 2"},
		{"duel", edit("2", " "), "map: has only one start"},
		{"duel", edit("1  #\n#  2", "   #\n#   "), "map: line 2, column 1: the map has no starts"},
		{"google2010", edit("2#", "2 "), "map: line 4, column 5: a gap in the border"},
	} {
		_, err := Game.Configure(rules.Settings{Preset: c.preset, Options: c.options})
		if err == nil || !strings.HasPrefix(err.Error(), c.want) {
			t.Errorf("%q: got %v, want %s", c.options, err, c.want)
		}
	}
}

func TestSeatsFollowFromTheConfig(t *testing.T) {
	for _, c := range []struct {
		preset       string
		options      options
		fewest, most int
	}{
		{"duel", nil, 2, 8},
		{"classic", nil, 1, 6},
		{"codingame", nil, 2, 4},
		{"google2010", nil, 2, 2},
		{"duel", options{"map": smallMap}, 2, 2},
		{"classic", options{"slots": []options{}}, 1, 8},
	} {
		if spec := configure(t, c.preset, 0, c.options).Spec; spec.MinSeats != c.fewest || spec.MaxSeats != c.most {
			t.Errorf("%s with %q seats %d to %d", c.preset, c.options, spec.MinSeats, spec.MaxSeats)
		}
	}
}

func TestAMapIsTheSameFromAnyEditor(t *testing.T) {
	want := configure(t, "duel", 2, options{"map": smallMap}).Config
	windows := "\uFEFF" + strings.ReplaceAll(smallMap, "\n", "\r\n")
	for _, text := range []string{windows, windows + "\r\n", strings.TrimSpace(windows), strings.TrimSpace(smallMap), smallMap + "\n  \n\n"} {
		if got := configure(t, "duel", 2, options{"map": text}).Config; !bytes.Equal(got, want) {
			t.Errorf("%q resolves to\n%s, not\n%s", text, got, want)
		}
	}
}

func TestADamagedMapIsRefusedOrPlayable(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		at := rapid.IntRange(0, len(smallMap)-1).Draw(r, "at")
		text := smallMap[:at] + rapid.StringMatching(`[# 0-9\r\né]{0,2}`).Draw(r, "damage") + smallMap[at+1:]
		variant, err := Game.Configure(rules.Settings{Options: options{"map": text}})
		if err != nil {
			if !strings.HasPrefix(err.Error(), "map: ") {
				r.Fatalf("the error does not name the option: %v", err)
			}
		} else if rulestest.Play(variant, 1, Game.Bots["random"], Game.Bots["random"]).Tick() == 0 {
			r.Fatal("no tick was played")
		}
	})
}

func TestOurMaps(t *testing.T) { checkMaps(t, filepath.Join(testenv.Root(t), "configs", "maps")) }

func TestContestMaps(t *testing.T) { checkMaps(t, testenv.Shared(t, "tron/maps")) }

// checkMaps checks that the first view of each map in a folder is that map.
func checkMaps(t *testing.T, folder string) {
	paths, _ := filepath.Glob(filepath.Join(folder, "*.txt"))
	if len(paths) == 0 {
		t.Fatalf("no maps in %s", folder)
	}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		chosen := options{"map": string(text), "max_players": maxBikes}
		_, view := begin(t, configure(t, "google2010", configure(t, "google2010", 0, chosen).Spec.MaxSeats, chosen), 1)
		got := fmt.Sprintln(view.Width, view.Height)
		for _, row := range view.Rows {
			got += strings.Map(func(cell rune) rune {
				if cell == Free || cell == Wall {
					return map[rune]rune{Free: ' ', Wall: '#'}[cell]
				}
				return cell + 1
			}, string(row)) + "\n"
		}
		if want := strings.ReplaceAll(string(text), "\r", ""); strings.TrimSpace(got) != strings.TrimSpace(want) {
			t.Errorf("%s starts as\n%s", path, got)
		}
	}
}
