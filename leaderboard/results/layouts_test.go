package results_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/botarena/botarena/leaderboard/results"
)

const pgn = `; a comment
[Event "Cup"]
[White "ida"] [Black "max"]
[Result "1-0"]

1. e4 {a note
[%clk 0:01:00] 0-1 } e5 ; 0-1 {
2. Nf3 (2. f4) 1-0

[Event "Cup"]
[White "max"]
[Black "ida"]
[Result "1/2-1/2"]
[White "max"]
[Black "ida"]
[Result "*"]

*
`

func points(t *testing.T, text string, columns ...string) map[string]float64 {
	t.Helper()
	read, err := results.Read(strings.NewReader(text), columns...)
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	standings, err := read.Standings(false, 0)
	if err != nil {
		t.Fatal(err)
	}
	got := map[string]float64{}
	for _, row := range standings.Rows {
		got[row.Name] = row.Points
	}
	return got
}

// winAndDraw holds files in which ida beats max once and draws once.
var winAndDraw = []string{
	pgn,
	`{"players":["max","ida"],"ranks":[1,0],"errors":[0,0]}` + "\n" + `{"players":["ida","max"],"ranks":[0,0]}`,
	"date,home_team,away_team,home_score,away_score\n1,max,ida,1,3\n2,ida,max,2,2\n3,ida,max,NA,NA",
	"HomeTeam,AwayTeam,Result\nmax,ida,A\nida,max,D",
	"team1,team2,elo1,elo2,score1,score2\nida,max,1,2,10.5,9\nida,max,1,2,-1,-1",
	"botA,botB,score1,score2,winner\nmax,ida,0,1,2\nida,max,4,4,-1",
	"player1,player2,winner\nmax,ida,2\nida,max,0",
	"bot0,bot1,winner\nida,max,0\nida,max,tie",
	"A_name,B_name,A_symbol,B_symbol,winner_agent,winner_symbol\nmax,ida,X,O,B,O\nida,max,X,O,D,",
	"White,Black,Winner\nmax,ida,black\nida,max,draw",
	"p1,p2,p1_avg_score,p2_avg_score,p1_wins,p2_wins,draws,games\nmax,ida,9,1,0,1,1,2",
	"snake1,snake2,snake1_score,snake2_score\nida,max,2,1\nida,max,1,1",
	"agent,opponent,wins,losses,ties\nida,max,1,0,1\nida,ida,5,5,0",
	"a,b,result,won\nmax,ida,1:3,no\nida,max,2-2,no",
	"a,b,a_goals,b_goals,winner\nmax,ida,1,1,ida\nida,max,0,0,",
	"a,b,winner,loser\nmax,ida,ida,max\nida,max,draw,",
}

func TestResultsAreReadAsPeopleKeepThem(t *testing.T) {
	for _, text := range winAndDraw {
		if got := points(t, text); !maps.Equal(got, map[string]float64{"ida": 1.5, "max": 0.5}) {
			t.Errorf("%q gave %v", text, got)
		}
	}
	for text, want := range map[string]string{
		"winner_id,winner_name,loser_id,loser_name\n1,ida,2,max":                         "map[ida:1 max:0]",
		"player1,player2,player3,score1,score2,score3\nida,max,zoe,1,2,2\nida,max,,1,0,": "map[ida:1 max:0.75 zoe:0.75]",
		"player1,player2,winner\n2,1,2\n2,7,7\n1,7,1":                                    "map[1:1 2:1 7:1]",
	} {
		if got := fmt.Sprint(points(t, text)); got != want {
			t.Errorf("%q gave %s, want %s", text, got, want)
		}
	}
}

func TestColumnsCanBeNamed(t *testing.T) {
	const golf = "Open 2026\nHost;Guest;Host strokes;Guest strokes\nida;max;70;72\n"
	if _, err := rate(golf, false); err == nil || !strings.Contains(err.Error(), "--columns player=") || !strings.Contains(err.Error(), `"Host strokes"`) {
		t.Errorf("the refusal is %v", err)
	}
	if got := points(t, golf, "player=host", "player=Guest", "rank=host_strokes", "rank=Guest strokes"); got["ida"] != 1 {
		t.Errorf("got %v", got)
	}
	for columns, want := range map[string]string{
		"player=host,player=nobody":                  `no column is called "nobody"`,
		"host,guest":                                 "is not ROLE=TITLE",
		"player=host,player=host":                    "named twice",
		"player=host,player=guest,score=hoststrokes": `"score" needs 2 columns`,
	} {
		if _, err := results.Read(strings.NewReader(golf), strings.Split(columns, ",")...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", columns, err, want)
		}
	}
}

func TestNothingIsMisreadInSilence(t *testing.T) {
	for text, want := range map[string]string{
		"player1,player2,player3,winner\nx,y,z,x":            "a match of 3 players needs a rank or a score",
		"p1,p2,p3,score1,score2\nx,y,z,1,2":                  `"score" needs 3 columns`,
		"a,b,result,winner\nx,y,1,y":                         `line 2: its columns contradict each other: result is "1", but winner is "y"`,
		"a,b,score_a,score_b,winner\nx,y,1,2,draw":           "contradict",
		"a,b,winner,loser\nx,y,x,x":                          "contradict",
		"a,b,wins,losses,games\nx,y,1,2,4":                   "contradict",
		"a,b,a_wins,b_wins,winner\nx,y,1,2,x":                "contradict",
		"winner,loser,winner_score,loser_score\nx,y,1,1":     "contradict",
		"winner,loser,draw\nx,y,true":                        "needs one of wins",
		"player1,player2,white,black,result\nx,y,y,x,1-0":    "could name the players",
		"player1,player2,winner\nx,y,0\nx,y,1":               "could mean a draw or a side",
		"player1,player2,winner\n2,5,2\n7,5,1":               "always by name or always by side",
		"a,b,winner\nx,y,":                                   "does not say who won",
		"a,b,score_a,score_b\nx,y,\"1,000\",2":               "no separators",
		"a,b,score_a,score_b\nx,y,1,":                        `score_b is ""`,
		`{"players":["x","y"],"ranks":[0,null]}`:             "a rank for each",
		strings.Replace(pgn, "f4) 1-0", "f4) 0-1", 1):        "line 2: this game's Result tag",
		strings.Replace(pgn, `[Black "max"]`, "", 1):         "line 2: this game needs a name",
		strings.Replace(pgn, "0-1 } e5", "e5", 1) + "{more}": "line 6: a comment starts",
	} {
		if _, err := rate(text, false); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestACycleIsNamed(t *testing.T) {
	for rows, want := range map[string]string{
		"paper,rock,900,100\nrock,scissors,900,100\nscissors,paper,900,100": "paper beats rock 900-100, rock beats scissors 900-100 and scissors beats paper 900-100",
		"w,x,90,10\nx,y,90,10\ny,z,90,10\nz,w,90,10\nw,y,50,50\nx,z,50,50":  "w beats x 90-10, x beats y 90-10, y beats z 90-10 and z beats w 90-10",
		"x,y,900,100\ny,z,900,100\nx,z,510,490":                             "No one scale explains these results. They depend",
	} {
		if notes := strings.Join(mustRate(t, "a,b,wins,losses\n"+rows, false).Notes, " "); !strings.Contains(notes, want) {
			t.Errorf("got %q, want %s", notes, want)
		}
	}
}

func TestABotWithNoGamesComesLastWithoutARank(t *testing.T) {
	rows := mustRate(t, "a,b,wins,losses\nx,y,3,1\nidle,x,0,0\n", false).Rows
	if last := rows[2]; last.Name != "idle" || last.Rated() || last.Rank != 0 {
		t.Errorf("got %+v", rows)
	}
}
