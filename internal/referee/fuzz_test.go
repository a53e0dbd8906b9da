package referee

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/botarena/botarena/rules"
)

// wantOrder checks that standings are the ranks that merits give.
func wantOrder(t *testing.T, standings []rules.Standing, merits []int64) {
	for seat, standing := range standings {
		rank := 1
		for _, merit := range merits {
			rank += max(0, cmp.Compare(merit, merits[seat]))
		}
		if standing.Rank != rank {
			t.Errorf("the merits %v give %v", merits, standings)
		}
	}
}

func FuzzScores(f *testing.F) {
	f.Add("\ufeff3\r\n-1\r\n+3\r\nseed=4")
	f.Add("1\n2.5\n3")
	f.Add("League level: 4.\n1\n2\n3")
	f.Fuzz(func(t *testing.T, stdout string) {
		result, err := readVerdict([]string{"ref"}, []byte(stdout), 3)
		if err != nil {
			return
		}
		// The scores are the first numbers on lines that hold nothing else.
		var numbers string
		for line := range strings.Lines(strings.TrimPrefix(stdout, "\ufeff")) {
			if !slices.ContainsFunc(strings.Fields(line), func(word string) bool { return !scoreLike.MatchString(word) }) {
				numbers += " " + strings.Join(strings.Fields(line), " ")
			}
		}
		scores := make([]int64, 3)
		if _, err := fmt.Sscanf(numbers+" |", "%d %d %d ", &scores[0], &scores[1], &scores[2]); err != nil {
			t.Fatalf("%v was read from less than three scores: %v", result.Standings, err)
		}
		wantOrder(t, result.Standings, scores)
		for seat, score := range scores {
			if result.Standings[seat].Score != score || (result.Records[seat].Verdict() != nil) != (score < 0) {
				t.Errorf("the scores %v give %+v", scores, result)
			}
		}
	})
}

func FuzzRanks(f *testing.F) {
	f.Add(`{"ranks":[1,0,1],"errors":[1,false,null],"test_data":{}}`)
	f.Add(`{"ranks":[0,1,2],"errors":[0,0,0],"test_data":{"a":1},"player_data":[{"b":1e308},null],"attributes":[{"name":"c","player":1,"value":"NaN"}]}`)
	f.Add(`[{"ranks":[1,0,2],"errors":[0,0,0]},{"ranks":[0,2147483647,-1],"errors":[0,[],0]}]`)
	f.Add(`{"ranks":[0,1,2],"errors":[0,0,0]},{"ranks":[2,1,0],"errors":[0,0,0]}`)
	f.Fuzz(func(t *testing.T, stdout string) {
		result, err := readVerdict([]string{"ref", allCommands}, []byte(stdout), 3)
		if err != nil {
			return
		}
		text := []byte(strings.TrimSpace(strings.TrimPrefix(stdout, "\ufeff")))
		games := make([]struct{ Ranks []int64 }, 1)
		if json.Unmarshal(text, &games[0]) != nil && json.Unmarshal(text, &games) != nil {
			t.Fatalf("%v was read from what is not JSON", result.Standings)
		}
		merits := make([]int64, 3)
		for _, game := range games {
			for seat := range merits {
				merits[seat] -= game.Ranks[seat]
			}
		}
		wantOrder(t, result.Standings, merits)
		if _, err := json.Marshal(result.Traits); err != nil {
			t.Errorf("its metrics cannot be stored: %v", err)
		}
	})
}
