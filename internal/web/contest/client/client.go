// Package client submits bots to a contest's site.
package client

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/botarena/botarena/internal/contest"
	"github.com/botarena/botarena/internal/web/layout"
	"github.com/botarena/botarena/leaderboard"
)

const (
	// askEvery is the time between two questions about a verdict.
	askEvery = 100 * time.Millisecond
	// maxAnswer is far more than a version with its logs.
	maxAnswer = 4 << 20
)

// Client acts for one account.
type Client struct {
	Token string
	root  string
}

// New returns a client of the site at a URL, which may also be that of the contest's page.
func New(site, token string) (*Client, error) {
	address, err := url.Parse(site)
	if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		return nil, errors.New("the site must be a URL such as https://contest.example.org/, and come before the bot")
	}
	return &Client{Token: strings.TrimSpace(token), root: strings.TrimSuffix(site, "/")}, nil
}

// Submit sends a new version.
func (c *Client) Submit(ctx context.Context, entry contest.Entry) (receipt contest.Receipt, err error) {
	// Writing to a buffer cannot fail.
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	for name, value := range map[string]string{"language": entry.Language, "entry": entry.Entry, "url": entry.URL} {
		_ = form.WriteField(name, value)
	}
	if entry.Connect {
		_ = form.WriteField("connect", "true")
	}
	if entry.Name != "" {
		file, _ := form.CreateFormFile("file", entry.Name)
		_, _ = file.Write(entry.Data)
	}
	_ = form.Close()
	err = c.call(ctx, http.MethodPost, "submit", form.FormDataContentType(), body.Bytes(), &receipt)
	if parent, isPage := strings.CutSuffix(c.root, "/contest"); isPage && errors.Is(err, errNoContest) {
		c.root = parent
		return c.Submit(ctx, entry)
	}
	return receipt, err
}

// Verdict waits until a version has been refused or has played, and returns it with its log.
func (c *Client) Verdict(ctx context.Context, v leaderboard.Submission) (leaderboard.Submission, error) {
	path := fmt.Sprintf("bots/%s/%d", layout.Segment(v.Bot), v.Number)
	for {
		if err := c.call(ctx, http.MethodGet, path, "", nil, &v); err != nil {
			return v, fmt.Errorf("version %d was received, but its verdict was not; look for it at %s/contest/%s (%w)", v.Number, c.root, path, err)
		} else if v.Status != leaderboard.StatusChecking && v.Status != leaderboard.StatusWaiting {
			return v, nil
		}
		select {
		case <-time.After(askEvery):
		case <-ctx.Done():
			return v, ctx.Err()
		}
	}
}

var errNoContest = errors.New("no contest answers at that address; check it")

func (c *Client) call(ctx context.Context, method, path, contentType string, body []byte, answer any) error {
	request, err := http.NewRequestWithContext(ctx, method, c.root+"/api/contest/"+path, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+c.Token)
	if body != nil {
		request.Header.Set("Content-Type", contentType)
		// So that a refusal comes before the upload is sent.
		request.Header.Set("Expect", "100-continue")
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	content := json.NewDecoder(io.LimitReader(response.Body, maxAnswer))
	var problem layout.Problem
	switch {
	case response.StatusCode == http.StatusOK && content.Decode(answer) == nil:
		return nil
	case response.StatusCode != http.StatusOK && content.Decode(&problem) == nil && problem.Message != "":
		return fmt.Errorf("%s. %s", problem.Message, problem.Advice)
	}
	return fmt.Errorf("%w (%s)", errNoContest, response.Status)
}
