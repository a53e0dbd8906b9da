package config_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/botarena/botarena/rules/builtin"
	"github.com/botarena/botarena/runner/config"
)

func TestTheContestTable(t *testing.T) {
	const ladder = "[game]\nname = 'tron'\n[format]\nkind = 'ladder'\n[contest]\n"
	read := func(text string) (config.Tournament, error) {
		path := filepath.Join(t.TempDir(), "cup.toml")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return config.Load(path, builtin.Games())
	}
	cup, err := read(ladder + "deadline = 2030-06-30T18:00:00+01:00\n[contest.limits]\nfiles = 5\n[contest.languages.ruby]\nextensions = ['.rb']\nrun = ['ruby']")
	if err != nil {
		t.Fatal(err)
	}
	if c := cup.Contest; !c.Deadline.Equal(time.Date(2030, 6, 30, 17, 0, 0, 0, time.UTC)) || c.Uploads.Limits.Files != 5 || len(c.Uploads.Languages["ruby"].Run) != 1 {
		t.Errorf("%+v", c)
	}
	if empty, err := read(ladder); err != nil || empty.Contest == nil {
		t.Errorf("an empty table: %v, %v", empty.Contest, err)
	}
	for text, want := range map[string]string{
		ladder + "deadline = 2030-06-30T18:00:00":       ":6: contest.deadline: it does not say in which time zone",
		ladder + "deadline = 2030-06-30":                "time zone",
		ladder + "deadline = 'Friday'":                  "wrong type",
		ladder + "[contest.limits]\nmemory_mb = 5":      "did you mean memory_mib?",
		ladder + "[contest.languages.ruby]":             "needs a command",
		"seed = 1\n" + ladder:                           ":1: seed:",
		strings.Replace(ladder, "ladder", "swiss", 1):   `set kind = "ladder"`,
		ladder + "[[bot]]\nname = 'a'\nwasm = 'a.wasm'": "there is no file",
	} {
		if _, err := read(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
