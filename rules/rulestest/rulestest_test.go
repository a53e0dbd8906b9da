package rulestest

import (
	"testing"

	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/internal/highcard"
)

type cardState = rules.State[highcard.View, highcard.Action]

func raiseHighestCard(state cardState, seat int) {
	if hand := state.(*highcard.State).Players[seat].Hand; len(hand) > 0 {
		hand[len(hand)-1] += 1000
	}
}

func TestHighCard(t *testing.T) {
	Run(t, highcard.Game, NoAllocs(), Secret(raiseHighestCard),
		Variant("one-card", rules.Settings{Players: 3, Options: map[string]any{"cards": 1}}))
}
