package terminal_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"

	"github.com/gdamore/tcell/v2"

	"github.com/botarena/botarena/internal/terminal"
	"github.com/botarena/botarena/runner/room"
)

// escaping is a screen at which somebody presses Escape. A program uses tcell.NewScreen.
type escaping struct{ tcell.SimulationScreen }

func (e escaping) Show() { e.InjectKey(tcell.KeyEscape, 0, tcell.ModNone) }

func ExampleRun() {
	hub, routes := room.NewHub(room.Options{}), http.NewServeMux()
	defer hub.Stop()
	hub.Register(routes)
	server := httptest.NewServer(routes)
	defer server.Close()

	address, err := terminal.ParseAddress(server.URL)
	if err != nil {
		panic(err)
	}
	_, err = terminal.Run(context.Background(), escaping{tcell.NewSimulationScreen("UTF-8")}, terminal.Options{Address: address, Name: "Ada"})
	fmt.Println("left the lobby:", err == nil)
	// Output: left the lobby: true
}
