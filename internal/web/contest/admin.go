package contest

import (
	"bytes"
	"net/http"
	"strconv"

	"github.com/botarena/botarena/internal/contest"
	"github.com/botarena/botarena/internal/refusal"
)

func (v *visit) desk() (err error) {
	var desk struct {
		contest.Status
		Members []contest.Line `json:"lines"`
	}
	if desk.Status, err = v.contest.Status(v.r.Context()); err != nil {
		return err
	}
	if desk.Members, err = v.contest.Members(v.r.Context()); err != nil {
		return err
	}
	return v.show("desk", "Admin", &desk)
}

// order does what the command of the same name does under "botarena admin".
func (v *visit) order() error {
	ctx, name := v.r.Context(), v.r.PathValue("order")
	switch name {
	case "invite":
		count, _ := strconv.Atoi(v.field("count")) // zero is refused
		return v.showIssued(v.contest.Invite(ctx, count))
	case "link":
		return v.showIssued(v.contest.Link(ctx, v.field("name")))
	}
	for _, order := range contest.Commands() {
		if order.Name != name {
			continue
		}
		if err := order.Do(ctx, &v.contest.Admin, v.field("name")); err != nil {
			return err
		}
		return v.done("contest/admin", struct{}{})
	}
	v.site.NotFound(v.w, v.r)
	return nil
}

func (v *visit) showIssued(links []contest.Issued, err error) error {
	if err != nil {
		return err
	}
	return v.show("links", "Links", links)
}

func (v *visit) enrol() error {
	_, files, err := v.readParts(contest.MaxRosterBytes, contest.RosterTooLarge())
	if err != nil {
		return err
	} else if len(files) != 1 {
		return &refusal.Error{Status: http.StatusBadRequest, Message: "No roster was sent", Advice: "Choose one CSV file."}
	}
	tokens, err := v.contest.ImportRoster(v.r.Context(), bytes.NewReader(files[0].data))
	if err != nil {
		return err
	}
	v.download("tokens.csv")
	_ = contest.WriteTokens(v.w, tokens) // a visitor who has left needs no answer
	return nil
}
