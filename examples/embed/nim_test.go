package main

import (
	"testing"

	"github.com/botarena/botarena/rules/rulestest"
)

func TestNim(t *testing.T) { rulestest.Run(t, Nim) }
