//go:build !unix

package testbot

import "time"

func compute(amount time.Duration) {
	for until := time.Now().Add(amount); amount > 0; {
		amount = time.Until(until)
	}
}
