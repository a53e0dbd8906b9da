package battlesnake

import (
	"bufio"
	"bytes"
	"encoding/json"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/arena/protocol"
)

// FuzzMove holds our reading of a body to that of encoding/json, which the official engine uses.
func FuzzMove(f *testing.F) {
	f.Add([]byte(`{"Move":"up","shout":"h\u00e9","other":[{}]}`))
	f.Add([]byte(`{"move":"left","shout":null}`))
	f.Add([]byte(`{"move":"down","shout":7}`))
	f.Fuzz(func(t *testing.T, body []byte) {
		var want struct{ Move, Shout string }
		sound := json.Unmarshal(body, &want) == nil && regexp.MustCompile(`^(up|down|left|right)$`).MatchString(want.Move)
		action, shout, fault := readMove(http.StatusOK, body)
		if sound != (fault == nil) || sound && (string(action) != `{"dir":"`+want.Move+`"}` || !strings.HasPrefix(want.Shout, shout)) {
			t.Errorf("got %s, %q and %v; want %+v, sound %v", action, shout, fault, want, sound)
		}
		if utf8.RuneCountInString(shout) > maxShout {
			t.Errorf("the shout has %d characters", utf8.RuneCountInString(shout))
		}
	})
}

func FuzzDetails(f *testing.F) {
	f.Add([]byte(`{"apiversion":"1","color":"#12aB34","head":"safe","tail":7}`))
	f.Add([]byte(`{"color":"#123456\n","head":"</script>"}`))
	plain := regexp.MustCompile(`^(#[[:xdigit:]]{6})?/[\w-]{0,64}/[\w-]{0,64}$`)
	f.Fuzz(func(t *testing.T, body []byte) {
		details, ok := readDetails(body)
		got := details.look
		if ok && (!json.Valid(body) || !plain.MatchString(got.Colour+"/"+got.Head+"/"+got.Tail)) {
			t.Errorf("got %q", got)
		}
	})
}

func FuzzResponse(f *testing.F) {
	f.Add([]byte("HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\n{}"), false)
	f.Add([]byte("HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n2\r\n{}\r\n0\r\n\r\n"), false)
	f.Add([]byte("HTTP/1.1 102 Wait\r\n\r\n"), true)
	f.Fuzz(func(t *testing.T, sent []byte, endless bool) {
		if endless {
			sent = bytes.Repeat(sent, 2*protocol.MaxReply/(len(sent)+1)+1)
		}
		source, conn, body := bytes.NewReader(sent), new(connection), new(bytes.Buffer)
		conn.limit.R, conn.reader = source, bufio.NewReader(&conn.limit)
		response, err := conn.receive(body) //nolint:bodyclose // it has been read
		if read := len(sent) - source.Len(); read > protocol.MaxReply || body.Len() > read {
			t.Errorf("read %d bytes, for a body of %d", read, body.Len())
		}
		if err == nil && response.StatusCode < http.StatusOK {
			t.Errorf("status %d was taken for the answer", response.StatusCode)
		}
		if fault := conn.faultOf(err); err != nil && ((fault.Kind == arena.Crash) != (len(sent) == 0) || len(fault.Reason) > 1000) {
			t.Errorf("%d bytes give the fault %+v", len(sent), fault)
		}
	})
}
