package cli

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/botarena/botarena/internal/words"
	"github.com/botarena/botarena/runner"
	"github.com/botarena/botarena/runner/bot"
	"github.com/botarena/botarena/runner/config"
)

// seat fills in the tournament: the two rivals, and the field in the other seats.
func (c *comparison) seat(cmd *cobra.Command, game string, rivals []string) error {
	t, playersGiven := &c.tournament, cmd.Flags().Changed("players")
	if len(c.field) > 0 && !playersGiven {
		t.Game.Players = 2 + len(c.field)
	}
	if err := c.checkNumbers(playersGiven); err != nil {
		return err
	}
	// Each comparison has its own name, so that several can be left and resumed.
	t.Name = fmt.Sprintf("compare-%.3x", sha256.Sum256(fmt.Appendf(nil, "%q %q", strings.ToLower(game), c.fill(rivals, t.Game.Players))))
	last := c.lastRun(cmd.Context())
	// In an unfinished run from a schema 2 database, a command never stood for a config's bot. It keeps the names that it began with.
	older := last != nil && last.Finished.IsZero() && slices.ContainsFunc(last.Entrants, bot.IsRecorded)
	c.bots.commands = !older
	if err := c.describeGame(game, rivals); err != nil {
		return err
	}
	if err := c.enterRivals(rivals); err != nil {
		return err
	}
	sides := cmp.Or(t.Game.ListsPlayers(), t.Game.Players)
	if teams := t.Teams(); teams > 0 {
		sides = teams
		if teams == 2 && len(c.field) > 0 {
			return errors.New("--field needs more than 2 teams")
		} else if !playersGiven && len(c.field) > 0 {
			t.Game.Players = 0
		}
	}
	if err := c.bots.add(t, c.fill(rivals, sides)[len(rivals):]...); err != nil {
		return err
	}
	if hasGuests(*t) {
		return errors.New("a comparison takes hundreds of matches, so it is for bots; use 'play' to meet one yourself")
	}
	if older {
		t.Bots[0].Name, t.Bots[1].Name = runner.Format(last).Candidate, runner.Format(last).Baseline
	}
	t.Format.Candidate, t.Format.Baseline = t.Bots[0].Name, t.Bots[1].Name
	c.keepSettings(cmd, last)
	c.noteImplied(cmd)
	return nil
}

// noteImplied names what bears on the result, but is not on the command line.
func (c *comparison) noteImplied(cmd *cobra.Command) {
	if own := c.bots.config; own != nil {
		taken := ", but not its options or limits."
		if c.ownGame {
			taken = ", with its options and limits."
		}
		note(cmd, "Using the bots of %s%s", filepath.Base(own.File), taken)
	}
	if moves := c.tournament.Format.Opening; moves > 0 && !cmd.Flags().Changed("opening") {
		note(cmd, "Up to %d opening moves are played for each bot at random; --opening 0 plays none.", moves)
	}
}

// fill returns the rivals, the field, and more of the field until so many seats are taken.
func (c *comparison) fill(rivals []string, seats int) []string {
	words, filler := slices.Concat(rivals, c.field), c.field
	if len(filler) == 0 {
		filler = []string{"greedy"}
		if own := c.tournament.Info().BotNames(); len(own) > 0 && !slices.Contains(own, filler[0]) {
			filler = own[:1]
		}
	}
	for i := 0; 2+len(c.field)+i < seats; i++ {
		words = append(words, filler[i%len(filler)])
	}
	return words
}

// enterRivals enters NEW and OLD, which defaults to the version before NEW.
func (c *comparison) enterRivals(words []string) error {
	t := &c.tournament
	if err := c.bots.add(t, words...); err != nil {
		return err
	}
	if len(words) == 2 {
		nameRivals(t.Bots, words)
		return c.setFolders(t.Bots)
	}
	name, version := bot.StoredName(cmp.Or(t.Bots[0].Stored, t.Bots[0].Name)), "prev"
	if stored := t.Bots[0].Stored; stored != "" {
		number, _ := strconv.Atoi(stored[len(name)+1:])
		if number < 2 {
			return fmt.Errorf("say what to compare %s with, as in %s@1", stored, name)
		}
		version = strconv.Itoa(number - 1)
	} else if len(t.Bots[0].Command) == 0 && t.Bots[0].Wasm == "" {
		return fmt.Errorf("%s has no stored versions, so name a second bot to compare it with", name)
	}
	enter(t, config.Bot{Name: name + "@" + version, Stored: name + "@" + version})
	return c.setFolders(t.Bots)
}

func (c *comparison) setFolders(rivals []config.Bot) (err error) {
	var build []string
	if c.build != "" {
		if build, err = words.Split(c.build); err != nil {
			return fmt.Errorf("--build: %w", err)
		}
	}
	for i, rival := range rivals {
		if len(rival.Command) == 0 && rival.Wasm == "" {
			continue
		}
		rivals[i].Dir = cmp.Or(c.dir, rival.Dir)
		if build != nil {
			rivals[i].Build = build
		}
		if c.files != nil && rival.Wasm == "" {
			rivals[i].Files = c.files
		}
	}
	return nil
}

// nameRivals tells two commands apart whose files have the same name, as in new/bot.py and old/bot.py.
func nameRivals(bots []config.Bot, words []string) {
	if !strings.EqualFold(bots[1].Name, bots[0].Name+" #2") {
		return
	}
	bots[0].Name, bots[1].Name = words[0], words[1]
	if strings.EqualFold(words[0], words[1]) || cmp.Or(config.CheckName(words[0]), config.CheckName(words[1])) != nil {
		bots[0].Name, bots[1].Name = "NEW", "OLD"
	}
}
