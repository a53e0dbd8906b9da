package contest

import (
	"bytes"
	"encoding/base64"
	"html/template"
	"net/http"
	"slices"
	"strconv"

	"github.com/botarena/botarena/internal/contest"
	"github.com/botarena/botarena/internal/refusal"
)

func (v *visit) adminPage() (err error) {
	var page struct {
		contest.Status
		Members []contest.Member `json:"lines"`
		Failure string           `json:"playoff_failure,omitempty"`
	}
	page.Status, err = v.contest.Status(v.r.Context())
	if err != nil {
		return err
	}
	page.Failure = page.PlayoffFailure
	page.Members, err = v.contest.Members(v.r.Context())
	if err != nil {
		return err
	}
	return v.show("admin", "Admin", &page)
}

// adminCommand does what the command of the same name does under "botarena admin".
func (v *visit) adminCommand() error {
	switch v.r.PathValue("command") {
	case "invite":
		count, _ := strconv.Atoi(v.field("count")) // zero is refused
		return v.showLinks(v.contest.Invite(v.r.Context(), count))
	case "link":
		return v.showLinks(v.contest.Link(v.r.Context(), v.field("name")))
	}
	return v.command("contest/admin")
}

// command does the command that the path names, and sends a browser back to a page.
func (v *visit) command(back string) error {
	commands := contest.Commands()
	i := slices.IndexFunc(commands, func(c contest.Command) bool { return c.Name == v.r.PathValue("command") })
	if i < 0 {
		return refusal.New(http.StatusNotFound, "Check its name.", "There is no such command")
	}
	command := commands[i]
	if command.Warning != "" && v.unconfirmed() {
		return v.show("confirm", "Are you sure?", question{command.Help, command.Warning, back})
	}
	if err := command.Do(v.r.Context(), &v.contest.Admin, []string{v.field("name"), v.field("to")}); err != nil {
		return err
	}
	return v.done(back, struct{}{})
}

func (v *visit) showLinks(links []contest.Issued, err error) error {
	if err != nil {
		return err
	}
	return v.show("links", "Links", links)
}

func (v *visit) importRoster() error {
	if err := v.readParts(); err != nil {
		return err
	} else if len(v.files) != 1 {
		return refusal.New(http.StatusBadRequest, "Choose one CSV file.", "No roster was sent")
	}
	roster, err := v.contest.ImportRoster(v.r.Context(), bytes.NewReader(v.files[0].data))
	if err != nil {
		return err
	}
	if v.isAPI() {
		v.w.Header().Set("Roster-Skipped", strconv.Itoa(len(roster.Skipped)))
		return v.download("tokens.csv", roster.CSV())
	}
	// The file is in the page, since the server does not keep the tokens.
	return v.show("roster", "Tokens", struct {
		contest.Roster
		File template.URL
	}{roster, template.URL("data:text/csv;base64," + base64.StdEncoding.EncodeToString(roster.CSV()))})
}
