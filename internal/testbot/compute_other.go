//go:build !unix

package testbot

import "time"

func compute(amount time.Duration) {
	for began := time.Now(); time.Since(began) < amount; {
	}
}
