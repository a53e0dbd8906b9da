package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/runner/format"
)

const (
	// commitEvery is the least time between two commits, each of which waits for the
	// disk, unless there is nothing left to play until the next.
	commitEvery = 50 * time.Millisecond
	// These are the least times between two writes of the structure, and of the ratings.
	describeEvery = 250 * time.Millisecond
	rateEvery     = 10 * time.Second
	// A large tournament waits longer, so that each takes at most one part in this many of the time.
	upkeepShare = 50
	// jobsPerWorker keeps a worker that plays instant matches busy from one commit to the next.
	jobsPerWorker = 1024
	// jobsWithWorkers is the least room for jobs when other machines play too.
	jobsWithWorkers = 8192
	// maxLead bounds how many queues' worth of matches may pass one that is still being played.
	maxLead = 8
)

// scheduler plays the matches that are not stored yet. One goroutine plans and commits,
// and an [Executor] plays.
type scheduler struct {
	*field
	recorder *leaderboard.Recorder
	planner  *format.Planner
	// changes brings a ladder's changes, and is nil in any other tournament.
	changes chan func() error

	dispatcher *dispatcher
	// planned is the last number handed out, and played the number of stored matches.
	planned, played int64
	// held is the matches that wait for earlier ones, since the format may stop short of them.
	held     []Report
	reported map[reportKey]bool
	// hasVoid says that a match is void, so the tournament cannot finish in this run. A ladder
	// plays other matches instead, and never sets it.
	hasVoid bool

	committed, rateAt, describeAt time.Time
	// These say that something has happened since the structure and the ratings were stored.
	undescribed, unrated bool
}

// reportKey names what is reported only once. The zero key is a void match.
type reportKey struct {
	bot  string
	kind arena.FaultKind
}

func (s *scheduler) run(ctx context.Context, executor Executor) error {
	room := jobsPerWorker * min(s.options.Concurrency, max(s.options.Cores, 4))
	if workers := s.options.Workers; workers != nil {
		room = max(room, jobsWithWorkers)
		executor = workers.Executor(executor, s.options.OnlyWorkers)
	}
	s.dispatcher = newDispatcher(room)
	s.planned, s.played, s.reported = s.recorder.Settled(), s.tournament.Played, map[reportKey]bool{}
	s.rateAt = time.Now().Add(rateEvery)
	if s.options.Executor != nil {
		executor = s.options.Executor(executor)
	}

	playing, stop := context.WithCancelCause(ctx)
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		stop(executor.Execute(playing, s.dispatcher.jobs, s.dispatcher.report))
	}()
	// What has been played is stored even after a cancel.
	storing := context.WithoutCancel(ctx)
	err := s.coordinate(playing, storing, executor.Patience())
	stop(nil)
	<-stopped
	if err != nil {
		// The planner may have seen results that the ledger has lost.
		return err
	}
	return s.finish(storing, context.Cause(playing))
}

// finish stores what is left once play has stopped. It returns why it stopped, unless there was no more to play.
func (s *scheduler) finish(ctx context.Context, stopped error) error {
	err := s.commit(ctx)
	if err == nil && s.planner.Done() && s.changes == nil && s.played > s.planner.Recorded() {
		// A void match that was played again has brought the end forward.
		err = s.discardFrom(ctx, s.planner.Recorded()+1)
	}
	if err == nil {
		err = errors.Join(s.storeChallenges(ctx), s.describe(ctx))
	}
	switch {
	case err == nil && s.hasVoid && !s.busy():
		return s.recorder.Rate(ctx)
	case err == nil && s.planner.Done():
		return s.recorder.Finish(ctx)
	}
	return errors.Join(stopped, err, s.recorder.Rate(ctx))
}

// busy reports whether a planned match is not stored yet.
func (s *scheduler) busy() bool {
	_, planned := s.planner.Pairing(s.recorder.Settled() + 1)
	return planned
}

// coordinate returns nil when the format is done or waits for a void match, or play has stopped.
func (s *scheduler) coordinate(playing, storing context.Context, patience time.Duration) error {
	resend := time.Tick(patience)
	err := s.describe(storing)
	for err == nil && playing.Err() == nil && !s.planner.Done() {
		s.plan()
		busy := s.busy()
		if !busy && s.hasVoid {
			return nil
		}
		if !busy && s.changes == nil {
			return fmt.Errorf("the format of %s is not done, yet has no match to play", s.tournament.Ref())
		}
		if s.unrated && (!busy || time.Now().After(s.rateAt)) {
			start := time.Now()
			err = s.recorder.Rate(storing)
			s.unrated, s.rateAt = false, nextUpkeep(start, rateEvery)
			continue
		}
		var stale <-chan time.Time
		if s.undescribed {
			stale = time.After(time.Until(s.describeAt))
		}
		select {
		case <-playing.Done():
		case <-resend:
			s.dispatcher.resend()
		case <-stale:
			err = s.describe(storing)
		case <-s.dispatcher.news:
			s.gather()
			err = s.commit(storing)
		case change := <-s.changes:
			s.undescribed, s.unrated = true, true
			err = change()
			if err == nil {
				s.plan()
				err = s.commit(storing)
			}
		}
	}
	return err
}

// gather waits until a commit is due, or there are no more results to wait for.
func (s *scheduler) gather() {
	due := time.After(commitEvery - time.Since(s.committed))
	for !s.dispatcher.idle() {
		select {
		case <-due:
			return
		case <-s.dispatcher.news:
		}
	}
}

// plan fills the queue with the next matches that have no result.
func (s *scheduler) plan() {
	settled := s.recorder.Settled()
	last := settled + int64(maxLead*cap(s.dispatcher.jobs))
	for s.planned = max(s.planned, settled); s.planned < last; s.planned++ {
		number := s.planned + 1
		pairing, ok := s.planner.Pairing(number)
		if !ok || !s.hasResult(number) && !s.dispatcher.send(Job{number, pairing, s.field}) {
			return
		}
	}
}

func (s *scheduler) hasResult(number int64) bool {
	// Only a ladder holds a match that it never sent out: a person's.
	return s.recorder.Has(number) || s.changes != nil && slices.ContainsFunc(s.held, func(r Report) bool { return r.Match.Number == number })
}

// commit stores the matches that have ended, and only then reports them.
func (s *scheduler) commit(ctx context.Context) error {
	batch := s.storable(s.dispatcher.collect(s.held))
	if len(batch) == 0 {
		return nil
	}
	s.committed, s.undescribed, s.unrated = time.Now(), true, true
	// The workers need not wait for the disk.
	s.plan()
	matches := make([]leaderboard.Match, len(batch))
	for i := range batch {
		matches[i] = batch[i].Match
	}
	var unplanned int64
	err := s.recorder.CommitWhile(ctx, matches, func(match *leaderboard.Match) bool {
		if unplanned > 0 || s.planner.Done() {
			return false
		}
		if !feed(s.planner, match) {
			unplanned = match.Number
			return false
		}
		s.hasVoid = s.hasVoid || match.Void != "" && s.changes == nil
		return !s.planner.Done()
	})
	if err != nil {
		return err
	}
	for _, played := range batch {
		if s.recorder.Has(played.Match.Number) {
			s.played++
			s.reportOnce(played.News)
			if played.Match.Number > s.recorder.Settled() {
				feed(s.planner, &played.Match)
			}
			if played.stored != nil {
				close(played.stored)
			}
		}
	}
	if unplanned > 0 {
		// Its pairing followed from a void match, which now has a result.
		err = s.discardFrom(ctx, unplanned)
	}
	s.notifyStored()
	return err
}

// discardFrom removes the stored matches from a number on, so that they can be planned anew. They have
// results and replays that somebody may have seen, so the database is backed up first.
func (s *scheduler) discardFrom(ctx context.Context, number int64) error {
	backup := fmt.Sprintf("%s-before-%s.db", strings.TrimSuffix(s.options.Database, ".db"), time.Now().Format("20060102-150405.000"))
	if err := s.ledger.Backup(ctx, backup); err != nil {
		return err
	}
	s.options.Notify(Notice(fmt.Sprintf("The matches of %s from %d on followed from a void one that now has a result, so they no longer count. They are kept in %s.",
		s.tournament.Ref(), number, backup)))
	s.planned, s.played, s.held = number-1, number-1, nil
	return s.recorder.RemoveFrom(ctx, number)
}

// storeChallenges stores the people's matches that a stopped ladder still holds, since they cannot be
// played again. They take the numbers of those that they waited for, which will be planned anew.
func (s *scheduler) storeChallenges(ctx context.Context) error {
	for _, played := range s.held {
		if played.stored == nil {
			continue
		}
		number := s.recorder.Settled() + 1
		played.Match.Number, played.Match.SeedSharedUntil = number, number
		if err := s.recorder.Commit(ctx, []leaderboard.Match{played.Match}); err != nil {
			return err
		}
		close(played.stored)
		s.played++
		s.notifyStored()
	}
	return nil
}

func (s *scheduler) notifyStored() {
	s.options.Notify(Stored{Played: s.played, Planned: s.planner.Matches(), Status: s.planner.Status()})
}

// storable returns the reports that may be stored now, and holds those that must wait their turn.
func (s *scheduler) storable(reports []Report) []Report {
	batch, next := reports[:0], s.recorder.Settled()+1
	s.held = nil
	for _, played := range reports {
		for s.recorder.Has(next) {
			next++
		}
		switch pairing, planned := s.planner.Pairing(played.Match.Number); {
		case !planned || s.recorder.Has(played.Match.Number):
		case played.Match.Number == next:
			batch, next = append(batch, played), next+1
		case pairing.Certain:
			batch = append(batch, played)
		default:
			s.held = append(s.held, played)
		}
	}
	return batch
}

func (s *scheduler) describe(ctx context.Context) error {
	start := time.Now()
	latest, err := outlineOf(s.planner, s.field.plan.Format.Kind)
	if err == nil {
		err = s.recorder.Describe(ctx, latest)
	}
	s.undescribed, s.describeAt = false, nextUpkeep(start, describeEvery)
	return err
}

// nextUpkeep returns when to repeat a task that began at start and has just ended.
func nextUpkeep(start time.Time, every time.Duration) time.Time {
	return start.Add(max(every, upkeepShare*time.Since(start)))
}

func (s *scheduler) reportOnce(news []Event) {
	for _, event := range news {
		var key reportKey
		if faulted, ok := event.(Faulted); ok {
			key = reportKey{faulted.Bot, faulted.Fault.Kind}
		}
		if !s.reported[key] {
			s.reported[key] = true
			s.options.Notify(event)
		}
	}
}
