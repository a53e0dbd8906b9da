package battlesnake

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/botarena/botarena/arena"
)

func TestOnlyABattlesnakePassesTheStartCheck(t *testing.T) {
	for _, c := range []struct {
		status int
		index  string
		// plays says that it answers /start, /move and /end as a snake. Otherwise it answers them like the GET.
		plays bool
		want  string
		told  []string
	}{
		{200, `{"apiversion":"1"}`, true, "<nil>", nil},
		{200, `{"color":"#123456"}`, true, "<nil>", []string{"/start", "/move", "/end"}},
		{404, `{"detail":"Not Found"}`, false, "status 404", nil},
		{401, `{"apiversion":"1"}`, true, "status 401", nil},
		{502, `{}`, false, "status 502", nil},
		{200, `null`, true, `status 200 and "null"`, nil},
		{200, `<html>`, true, `status 200 and "<html>"`, nil},
		{200, `{"message":"Hello World"}`, false, "is no Battlesnake", nil},
	} {
		snake := new(mock)
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodPost && c.plays {
				snake.ServeHTTP(w, r)
				return
			}
			w.WriteHeader(c.status)
			fmt.Fprint(w, c.index)
		}))
		t.Cleanup(server.Close)
		pool, bot := newPool(t), &Bot{URL: server.URL}
		match := newMatch(t, pool, 2, bot, nil)
		match.Players[0], match.Players[1] = pool.Trial(bot, match), pool.Trial(bot, match)
		_, err := arena.Greet(t.Context(), match)
		var told []string
		for _, request := range snake.heard() {
			told = append(told, request.path)
		}
		if !strings.Contains(fmt.Sprint(err), c.want) || !slices.Equal(told, c.told) {
			t.Errorf("%d %s: got %v after %v, want %s", c.status, c.index, err, told, c.want)
		}
	}
}
