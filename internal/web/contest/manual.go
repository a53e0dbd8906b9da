package contest

import (
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/botarena/botarena/internal/manual"
	"github.com/botarena/botarena/internal/refusal"
)

// manualPage serves any page, so that the links between them work. The game's and the
// protocol's begin with this contest's own figures.
func (v *visit) manualPage() error {
	name, variant := v.r.PathValue("page"), v.contest.Plan.Variant
	page, err := manual.Open(name)
	if err != nil {
		return refusal.New(http.StatusNotFound, "The contest's page links to the rules.", "The manual has no such page")
	}
	var options map[string]json.RawMessage
	if name == manual.GamePage(variant.Game) {
		err = json.Unmarshal(variant.Config, &options)
	}
	if err != nil {
		return err
	}
	return v.show("manual", page.Title, struct {
		manual.Page
		Options    map[string]json.RawMessage
		WithLimits bool
	}{page, options, options != nil || name == manual.ProtocolPage})
}

// starter sends a starter bot as a zip that can be uploaded as it is.
func (v *visit) starter() error {
	language, isZip := strings.CutSuffix(v.r.PathValue("file"), ".zip")
	starter := v.contest.Starters()[language]
	if !isZip || starter == nil {
		return refusal.New(http.StatusNotFound, "The contest's page lists those that this server can run.", "There is no such starter")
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
