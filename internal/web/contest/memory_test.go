package contest

import (
	"fmt"
	"net/http"
	"testing"
	"testing/synctest"
	"time"
)

func TestSignUpsFromTooManyAddressesWaitForTheNextHour(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var signUps allowance
		from := func(network int) bool {
			return signUps.take(&http.Request{RemoteAddr: fmt.Sprintf("[2001:db8:%x:%x::1]:1", network>>16, network&0xffff)}, 1)
		}
		for network := range 100_000 {
			if !from(network) {
				t.Fatalf("address %d is refused", network)
			}
		}
		if from(100_000) {
			t.Error("one address too many is let in")
		}
		time.Sleep(time.Hour)
		if !from(100_000) || !from(0) {
			t.Error("the next hour is refused too")
		}
	})
}

func TestAnswersToFormsAreFewAndSoonForgotten(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var sent sentForms
		for i := range 2001 {
			sent.keep(&answer{id: fmt.Sprint(i)})
		}
		time.Sleep(15*time.Minute - time.Second)
		if sent.answer("0") != nil || sent.answer("1") == nil || sent.answer("2000") == nil {
			t.Error("it is not just the oldest that is forgotten")
		}
		time.Sleep(2 * time.Second)
		if sent.answer("2000") != nil {
			t.Error("an answer outlasts its time")
		}
	})
}
