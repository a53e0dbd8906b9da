package client_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"

	"github.com/botarena/botarena/internal/contest"
	"github.com/botarena/botarena/internal/web/contest/client"
)

func ExampleClient_Submit() {
	// This stands in for a contest's site.
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Println(r.Method, r.URL, r.Header.Get("Authorization"), r.FormValue("url"))
		fmt.Fprint(w, `{"bot":"ada","version":1,"status":"checking"}`)
	}))
	defer site.Close()

	ada, err := client.New(site.URL, "TOKEN")
	if err != nil {
		panic(err)
	}
	receipt, err := ada.Submit(context.Background(), contest.Entry{URL: "https://snake.example.org"})
	fmt.Println(receipt.Bot, receipt.Number, receipt.Status, err)
	// Output:
	// POST /api/contest/submit Bearer TOKEN https://snake.example.org
	// ada 1 checking <nil>
}
