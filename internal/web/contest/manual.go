package contest

import (
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/botarena/botarena/examples/starters"
	"github.com/botarena/botarena/internal/manual"
	"github.com/botarena/botarena/internal/refusal"
)

// manualPage serves any page, so that the links between them work. The game's and the
// protocol's begin with this contest's own figures.
func (v *visit) manualPage() error {
	name, variant := v.r.PathValue("page"), v.contest.Plan.Variant
	var options map[string]json.RawMessage
	page, err := manual.Open(name)
	if name == manual.GamePage(variant.Game) {
		page, err = v.contest.RulesPage()
		if err := errors.Join(err, json.Unmarshal(variant.Config, &options)); err != nil {
			return err
		}
		// There a program's config keeps what is no option.
		if v.contest.Plan.Game.Program != nil {
			delete(options, "program")
		}
	} else if err != nil {
		return refusal.New(http.StatusNotFound, "The contest's page links to the rules.", "The manual has no such page")
	}
	return v.show("manual", page.Title, struct {
		manual.Page
		Options    map[string]json.RawMessage
		WithLimits bool
	}{page, options, options != nil || name == manual.ProtocolPage})
}

// schema sends the JSON Schema of the game's view and action.
func (v *visit) schema() error {
	text, err := v.contest.Schema()
	if err != nil {
		return err
	}
	return v.download(v.contest.Plan.Variant.Game+".schema.json", text)
}

// starter sends a starter bot as a zip that can be uploaded as it is.
func (v *visit) starter() error {
	language, isZip := strings.CutSuffix(v.r.PathValue("file"), ".zip")
	starter := v.contest.Starters()[language]
	if !isZip || starter == nil {
		return refusal.New(http.StatusNotFound, "The contest's page lists those that this server can run.", "There is no such starter")
	}
	// Its commands are for the visitor's machine.
	system := "linux"
	if strings.Contains(v.r.UserAgent(), "Windows") {
		system = "windows"
	}
	starter = starter.On(system)
	if v.contest.Plan.Game.Program != nil {
		// The config would need the game's program, which is the organiser's to give.
		delete(starter.Files, starters.Config)
	}
	folder := v.contest.Plan.Variant.Game + "-" + language
	var files []sentFile
	for _, name := range slices.Sorted(maps.Keys(starter.Files)) {
		files = append(files, sentFile{folder + "/" + name, starter.Files[name]})
	}
	packed, err := zipped(files)
	if err != nil {
		return err
	}
	return v.download(folder+".zip", packed)
}
