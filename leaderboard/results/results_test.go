package results_test

import (
	"fmt"
	"math"
	"os"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/botarena/botarena/internal/testenv"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/leaderboard/results"
)

func rate(text string, plain bool) (*leaderboard.Standings, error) {
	read, err := results.Read(strings.NewReader(text))
	if err != nil {
		return nil, err
	}
	return read.Standings(plain, 0)
}

func mustRate(t *testing.T, text string, plain bool) *leaderboard.Standings {
	t.Helper()
	standings, err := rate(text, plain)
	if err != nil {
		t.Fatalf("%.80q: %v", text, err)
	}
	return standings
}

func TestPlainRatingsOfFilesMatchOrdo(t *testing.T) {
	read := func(name string) string {
		text, err := os.ReadFile(testenv.Shared(t, "ratings/"+name+".csv"))
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	for _, set := range []string{"roundrobin", "gauntlet", "chain", "draws", "sparse50"} {
		got := map[string]float64{}
		for _, row := range mustRate(t, read(set+".results"), true).Rows {
			got[row.Name] = row.Elo
		}
		lines := strings.Fields(read(set + ".ratings"))[1:]
		for _, line := range lines {
			name, text, _ := strings.Cut(line, ",")
			if want, err := strconv.ParseFloat(text, 64); err != nil || len(got) != len(lines) || math.Abs(got[name]-want) > 0.01 {
				t.Errorf("%s: %s has %v, want %s", set, name, got[name], text)
			}
		}
	}
}

const clean = "a,b,wins,draws,losses\nzoë,max,2,1,0\nmax,ida,1,0,1\n"

func TestEveryFormOfAFileGivesTheSameRatings(t *testing.T) {
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(clean, ",", "\t"))
	if err != nil {
		t.Fatal(err)
	}
	want := mustRate(t, clean, false)
	if top := want.Rows[0]; top.Name != "zoë" || top.Points != 2.5 || top.Played != 3 || want.Matches != 5 {
		t.Fatalf("the clean file gave %+v", want)
	}
	for _, text := range []string{
		wide,
		"\ufeff" + strings.NewReplacer(",", ";", "\n", "\r\n").Replace(clean),
		"Spring \"cup\", 2026\n,,,\n" + strings.ReplaceAll(clean, "\n", "\n,,,,\n\n"),
		"Losses;Note;B;A;WINS;Draws\n0;\"x;\ny\";max ; zoe\u0308;2,0;1\n1;;ida;max;1.00;0",
		"Player 1,Player 2,Result\nzoë,max,1-0\nmax,zoë,0\nzoë,max,1/2-1/2\nmax,ida,Win\nmax,ida,loss\n",
		"a,b,winner\nzoë,max,zoë\nmax,zoë,zoë\nzoë,max,Draw\nmax,ida,max\nmax,ida,ida\n",
	} {
		if got := mustRate(t, text, false); !reflect.DeepEqual(got, want) {
			t.Errorf("%q gave %+v, want %+v", text, got, want)
		}
	}
}

func TestEqualRanksAreDrawsWhateverTheSeat(t *testing.T) {
	line := `{"seats":[{"bot":"a","rank":1},{"bot":"b","rank":1},{"bot":"c","rank":3,"fault":"crash"}]}` + "\n"
	got := mustRate(t, strings.Repeat(line, 50)+`{"void":"panic"}`, false)
	if a, b, c := got.Rows[0], got.Rows[1], got.Rows[2]; a.Elo != b.Elo || b.Rank != 1 || a.Draws != 50 || a.Points != 37.5 || c.Crashes != 50 || got.Void != 1 {
		t.Errorf("got %+v", got)
	}
}

func TestBadFilesNameTheLineAndTheCause(t *testing.T) {
	var crowd strings.Builder
	for i := range 2000 {
		fmt.Fprintf(&crowd, "x,%d,1\n", i)
	}
	for text, want := range map[string]string{
		"":                                            "no header",
		"a,b,result\rx,y,1\r":                         "carriage return",
		"a,b,result\n":                                "no results",
		"a,b,result,Result\n":                         `line 1: two columns are called "result"`,
		"Title\n" + clean + "\nx,y,1,-1,0":            `line 6: draws is "-1"`,
		clean + "x,y,\"1,000\",0,0":                   `line 4: wins is "1,000"`,
		clean + "x,y,1,000,0,0":                       "line 4: it has 6 cells and the header has 5",
		clean + "x,y,1":                               "line 4: it has 3 cells",
		clean + "x,,1,0,0":                            "line 4: a bot's name is missing",
		clean + "x,zo\xeb,1,0,0":                      "is not UTF-8",
		clean + "\"x,y,1,0,0\nx,y,1,0,0\n":            "line 4: extraneous or missing",
		clean + strings.Repeat("x", 2<<20):            "line 4: it is longer",
		clean + "x,\x1b[31my,1,0,0":                   "has a control character",
		clean + "x,y,1000000001,0,0":                  "from 0 to 1000000000",
		clean + strings.Repeat("x", 201) + ",y,1,0,0": "limit of 200 bytes",
		strings.Repeat("Title\n", 51) + clean:         "no header",
		"{" + strings.Repeat(" ", 2<<20):              "line 1: it is longer",
		`{"seats":[` + strings.Repeat(`{"rank":1},`, 64) + `{"rank":1}]}`: "from 2 to 64 bots, not 65",
		"a,b,result\nx,y,2":                   `line 2: the result is "2"`,
		"a,b,winner\nx,y,z":                   `line 2: the winner is "z"`,
		"a,b,result\n" + crowd.String():       "line 2001: \"1999\" is one bot over",
		"\n{\"seats\":[":                      "line 2: it is not one match",
		`{"seats":[{"bot":"a"},{"bot":"b"}]}`: "line 1: it needs players, and a rank for each",
	} {
		if _, err := rate(text, false); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q: got %v, want %s", text, err, want)
		}
	}
}

func TestPlainIsRefusedExactlyWhenSomeSideTookNoPoints(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const bots = 4
		text := "a,b,wins,draws,losses\n0,1,1,0,0\n"
		took := [bots][bots]bool{0: {1: true}}
		for a := range bots {
			for b := range a {
				games := rapid.SliceOfN(rapid.SampledFrom([]int{0, 0, 0, 1}), 3, 3).Draw(t, "games")
				text += fmt.Sprintf("%d,%d,%d,%d,%d\n", a, b, games[0], games[1], games[2])
				took[a][b], took[b][a] = games[0]+games[1] > 0, took[b][a] || games[2]+games[1] > 0
			}
		}
		finite := true
		for side := 1; side < 1<<bots-1; side++ {
			scored := false
			for i := range bots * bots {
				scored = scored || side>>(i/bots)&1 == 1 && side>>(i%bots)&1 == 0 && took[i/bots][i%bots]
			}
			finite = finite && scored
		}
		if _, err := rate(text, true); (err == nil) != finite {
			t.Fatalf("%s gave %v", text, err)
		}
	})
}

func TestGroupsThatNeverMetAreNamed(t *testing.T) {
	notes := mustRate(t, clean+"x,X,1,0,0\n", false).Notes
	if got := strings.Join(notes, " "); !strings.Contains(got, "cannot be compared: [zoë, ida, max], [x, X]") || !strings.Contains(got, "look alike") {
		t.Errorf("got %q", got)
	}
}
