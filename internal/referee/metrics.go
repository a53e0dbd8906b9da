package referee

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
)

// reported is the numbers that come with a game's result: psyleague's test_data and player_data, and
// cgarena's attributes. Whatever has another shape, or is no number, is passed over, since the result stands without it.
type reported struct {
	TestData   any `json:"test_data"`
	PlayerData any `json:"player_data"`
	Attributes any `json:"attributes"`
}

func (r reported) addTo(verdicts []verdict) {
	players, _ := r.PlayerData.([]any)
	attributes, _ := r.Attributes.([]any)
	for seat := range verdicts {
		add := func(name string, value any) {
			// cgarena's values are text.
			if number, err := strconv.ParseFloat(fmt.Sprint(value), 64); err == nil {
				verdicts[seat].metrics.Add(name, number)
			}
		}
		addAll := func(data any) {
			values, _ := data.(map[string]any)
			for _, name := range slices.Sorted(maps.Keys(values)) {
				add(name, values[name])
			}
		}
		addAll(r.TestData)
		if seat < len(players) {
			addAll(players[seat])
		}
		for _, attribute := range attributes {
			fields, _ := attribute.(map[string]any)
			name, _ := fields["name"].(string)
			if player := fields["player"]; player == nil || player == float64(seat) {
				add(name, fields["value"])
			}
		}
	}
}
