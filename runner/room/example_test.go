package room_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"

	"github.com/botarena/botarena/rules/builtin"
	"github.com/botarena/botarena/runner/room"
)

// A hub serves rooms with no pages. Package web adds those.
func Example() {
	hub, routes := room.NewHub(room.Options{Games: builtin.Games()}), http.NewServeMux()
	defer hub.Stop()
	hub.Register(routes)

	routes.ServeHTTP(httptest.NewRecorder(), httptest.NewRequest(http.MethodPost, "/api/rooms", strings.NewReader(`{"game":"tron","seats":2}`)))
	made := hub.Lobby().Rooms[0]
	fmt.Println(made.Title, made.Phase, len(made.Seats))
	// Output: tron duel waiting 2
}
