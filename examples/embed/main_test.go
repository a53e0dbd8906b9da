package main

import (
	"bufio"
	"context"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
)

func TestTheSiteShowsThatTheCleverBotWins(t *testing.T) {
	t.Chdir(t.TempDir())
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	printed, out := io.Pipe()
	go func() { out.CloseWithError(serve(ctx, listener, out)) }()
	lines := bufio.NewScanner(printed)
	for lines.Scan() && lines.Text() != "nim is finished." {
		t.Log(lines.Text())
	}
	if lines.Err() != nil {
		t.Fatal(lines.Err())
	}

	response, err := http.Get("http://" + listener.Addr().String() + "/arena/api/tournaments/nim")
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	answer, _ := io.ReadAll(response.Body)
	if _, row, _ := strings.Cut(string(answer), `"rank":1,"name":"clever"`); !strings.Contains(row, `"wins":200`) {
		t.Errorf("%s: %s", response.Status, answer)
	}
	stop()
	if _, err := io.ReadAll(printed); err != nil {
		t.Error(err)
	}
}
