package config

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/botarena/botarena/runner/format"
	"github.com/botarena/botarena/runner/upload"
)

// Contest is the [contest] table, which opens a ladder to submissions.
type Contest struct {
	// Title heads the contest's page, and defaults to its name. Text follows it, and is Markdown.
	Title, Text string
	// Deadline is when submissions close, or zero.
	Deadline time.Time
	// Finals is the longest that the ladder then plays on to settle its ratings. It defaults to an hour.
	Finals time.Duration
	// OpenSignUp lets anyone make an account without an invitation.
	OpenSignUp bool
	// BotsOnly keeps people from playing rated matches.
	BotsOnly bool
	// UploadsOnly refuses URLs and bots that connect, which their authors could change after the deadline.
	UploadsOnly bool
	// PrivateURLs lets a submitted URL lead to this machine or its network.
	PrivateURLs bool
	// UploadsPerHour is for each account, and defaults to 20. SignUpsPerHour is for each
	// address, and defaults to 60.
	UploadsPerHour, SignUpsPerHour int
	Uploads                        upload.Config
	// Playoff, if set, is played by the best Finalists once the standings are final and an admin starts it.
	Playoff   *format.Config
	Finalists int
}

func readContest(t *section) *Contest {
	defer t.finish()
	if t.values == nil {
		return nil
	}
	c := &Contest{
		Title: t.text("title"), Text: t.text("text"), Deadline: readDeadline(t), Finals: t.duration("finals"),
		OpenSignUp: t.flag("open_signup"), BotsOnly: t.flag("bots_only"), UploadsOnly: t.flag("uploads_only"), PrivateURLs: t.flag("private_urls"),
		UploadsPerHour: t.count("uploads_per_hour", wholeNumber), SignUpsPerHour: t.count("signups_per_hour", wholeNumber),
	}
	if playoff := t.table("playoff"); playoff.values != nil {
		c.Finalists = playoff.count("entrants", wholeNumber)
		c.Playoff = new(readFormat(playoff))
	}
	limits := t.table("limits")
	for _, limit := range c.Uploads.Limits.Keys() {
		*limit.Value = limits.count(limit.Name, wholeNumber)
	}
	limits.finish()
	languages := t.table("languages")
	c.Uploads.Languages = map[string]upload.Language{}
	for _, name := range slices.Sorted(maps.Keys(languages.values)) {
		c.Uploads.Languages[name] = readLanguage(languages.table(name))
	}
	return c
}

func readDeadline(t *section) time.Time {
	const want = "a date, a time and its offset from UTC, with no quotes, as in 2030-06-30T18:00:00+01:00"
	if _, zoned := t.values["deadline"].(time.Time); !zoned && isDate(t.values["deadline"]) {
		t.addf("deadline", "it does not say in which time zone; write %s", want)
	}
	deadline, _ := typed[time.Time](t, "deadline", want)
	return deadline
}

func readLanguage(t *section) upload.Language {
	defer t.finish()
	const words = "a list of text in quotes"
	return upload.Language{
		Extensions: t.texts("extensions", words), Run: t.texts("run", words), Build: t.texts("build", words),
		Locate: t.texts("locate", words), Probe: t.texts("probe", words), Warm: t.texts("warm", words),
		Env: t.texts("env", words), Disabled: t.flag("disabled"),
	}
}

func (c *checker) checkContest() {
	contest := *c.Contest
	c.Contest = &contest
	contest.Title, contest.Finals = cmp.Or(contest.Title, c.Name), cmp.Or(contest.Finals, time.Hour)
	contest.UploadsPerHour, contest.SignUpsPerHour = max(1, cmp.Or(contest.UploadsPerHour, 20)), cmp.Or(contest.SignUpsPerHour, 60)
	var err error
	contest.Uploads, err = contest.Uploads.Resolve()
	c.add("contest", err)
	if !c.IsLadder() {
		c.addf("format.kind", `a contest is played as a ladder; set kind = "ladder"`)
	}
	if c.Seed != nil {
		c.addf("seed", "whoever guessed it could predict every match; remove it, and one is drawn")
	}
	if c.Game.Rules != nil && len(c.info.Bots) == 0 {
		c.addf("contest", "a trial match needs an opponent, and %s has no built-in bot; give the game one", c.info.Name)
	}
}
