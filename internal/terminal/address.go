package terminal

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/botarena/botarena/runner/room/wire"
)

const (
	requestLimit = 10 * time.Second
	maxResponse  = 16 << 20
)

// Address is a site, and perhaps one of its rooms.
type Address struct {
	root *url.URL
	room string
}

// ParseAddress reads the URL of a site or of a room's page. The scheme may be left out.
func ParseAddress(text string) (Address, error) {
	if !strings.Contains(text, "://") {
		text = "http://" + text
	}
	root, err := url.Parse(text)
	if err != nil || root.Scheme != "http" && root.Scheme != "https" || root.Host == "" {
		return Address{}, fmt.Errorf("%q is not the address of a site or a room; give one such as http://127.0.0.1:7070", text)
	}
	address := Address{root: &url.URL{Scheme: root.Scheme, Host: root.Host, Path: root.Path}}
	if parts := regexp.MustCompile(`^(.*)/rooms/([^/]+)/?$`).FindStringSubmatch(root.Path); parts != nil {
		address.root.Path, address.room = parts[1], parts[2]
	}
	return address, nil
}

func (a Address) page() string { return a.root.JoinPath("rooms", a.room).String() }

func (a Address) socket() string {
	return "ws" + strings.TrimPrefix(a.root.JoinPath("api/rooms", a.room, "socket").String(), "http")
}

// call makes a room or, if create is nil, fetches the address's room or else the list of rooms.
func (a Address) call(ctx context.Context, create *wire.Create, reply any) error {
	ctx, cancel := context.WithTimeout(ctx, requestLimit)
	defer cancel()
	method, body := http.MethodGet, []byte(nil)
	if create != nil {
		method = http.MethodPost
		body, _ = json.Marshal(create)
	}
	request, err := http.NewRequestWithContext(ctx, method, a.root.JoinPath("api/rooms", a.room).String(), bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return fmt.Errorf("%w; is botarena serving there?", err)
	}
	defer response.Body.Close()
	decoder := json.NewDecoder(io.LimitReader(response.Body, maxResponse))
	var problem wire.Problem
	if response.StatusCode < http.StatusMultipleChoices {
		if decoder.Decode(reply) == nil {
			return nil
		}
	} else if decoder.Decode(&problem) == nil && problem.Error != "" {
		return fmt.Errorf("the server refused: %s", problem.Error)
	}
	return fmt.Errorf("%s has no list of rooms (%s); give the address of a botarena site's front page, or of a room", a.root, response.Status)
}
