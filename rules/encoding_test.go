package rules_test

import (
	"testing"

	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/grid"
	"github.com/botarena/botarena/rules/tron"
)

func TestDecodePassesOverUnknownFields(t *testing.T) {
	for encoding, message := range map[rules.Encoding]string{rules.JSON: `{"totals":[1],"newer":2}`, rules.Proto: "\x08\x01\x78\x02"} {
		var view tallyView
		if err := encoding.Decode([]byte(message), &view); err != nil {
			t.Errorf("%q: %v", message, err)
		}
		wantSlice(t, message, view.Totals, 1)
	}
}

func TestAProtobufActionIsReadWithoutAllocating(t *testing.T) {
	sim, action := newTally(t, 1), []byte("\x08\x02")
	if allocations := testing.AllocsPerRun(10, func() { _ = sim.SetAction(0, action, rules.Proto) }); allocations > 0 {
		t.Errorf("%v allocations", allocations)
	}
}

func TestAnEnumOutOfRangeIsRefusedButStaysInALog(t *testing.T) {
	sim := configure(t, tron.Game, rules.Settings{}).New(1, rules.FirstSeats(2))
	wantError(t, sim.SetAction(0, []byte("\x08\x05"), rules.Proto), "field 1 (Dir): 5 is no Dir")
	wantError(t, sim.SetAction(0, []byte("\x10\x03"), rules.Proto), "field 2 (Turn): 3 is no Turn")
	if status, _ := sim.Input(0); status != rules.Missed {
		t.Errorf("the seat has the status %d", status)
	}
	last := rules.Proto.Append(nil, &tron.Action{Dir: grid.Left, Turn: tron.TurnRight})
	if allocations := testing.AllocsPerRun(10, func() {
		if err := sim.SetAction(0, last, rules.Proto); err != nil {
			t.Error(err)
		}
	}); allocations > 0 {
		t.Errorf("%v allocations", allocations)
	}
	if _, err := sim.LoadInputs([]byte("\x06\x08\x05\x00")); err != nil {
		t.Error(err)
	}
}
