package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"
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
	choreShare = 50
	// jobsPerWorker keeps a worker that plays instant matches busy from one commit to the next.
	jobsPerWorker = 1024
	// jobsWithWorkers is the least room for jobs when other machines play too.
	jobsWithWorkers = 8192
	// maxLead bounds how many queues' worth of matches may pass one that is still being played.
	maxLead = 8
)

// schedule has the matches that the ledger lacks played. One goroutine plans and
// commits, and an [Executor] plays.
type schedule struct {
	*cast
	recorder *leaderboard.Recorder
	planner  *format.Planner
	options  Options
	// changes brings a ladder's changes, and is nil in any other tournament.
	changes chan func() error

	dispatcher *dispatcher
	// planned is the last number handed out, and played the number of stored matches.
	planned, played int64
	// held is the matches that wait for earlier ones, since the format may stop short of them.
	held     []Report
	reported map[reportKey]bool

	committed, rateAt, describeAt time.Time
	// These say that something has happened since the structure and the ratings were stored.
	undescribed, unrated bool
}

// reportKey names what is reported only once. The zero key is a void match.
type reportKey struct {
	bot  string
	kind arena.FaultKind
}

func (s *schedule) run(ctx context.Context, executor Executor) error {
	room := jobsPerWorker * min(s.options.Concurrency, max(s.options.Cores, 4))
	if workers := s.options.Workers; workers != nil {
		room = max(room, jobsWithWorkers)
		executor = &spread{local: executor, workers: workers, plays: !s.options.OnlyWorkers, cargo: newCargo(s.roster.plan, s.options.Uploads)}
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
	if err = s.commit(storing); err == nil {
		err = errors.Join(s.salvage(storing), s.describe(storing))
	}
	if err == nil && s.planner.Done() {
		return s.recorder.Finish(storing)
	}
	return errors.Join(context.Cause(playing), err, s.recorder.Rate(storing))
}

// coordinate returns nil when the format is done or play has stopped.
func (s *schedule) coordinate(playing, storing context.Context, patience time.Duration) error {
	resend := time.Tick(patience)
	err := s.describe(storing)
	for err == nil && playing.Err() == nil && !s.planner.Done() {
		s.plan()
		_, busy := s.planner.Pairing(s.planner.Recorded() + 1)
		if !busy && s.changes == nil {
			return fmt.Errorf("the format of %s is not done, yet has no match to play", s.tournament.Ref())
		}
		if s.unrated && (!busy || time.Now().After(s.rateAt)) {
			start := time.Now()
			err = s.recorder.Rate(storing)
			s.unrated, s.rateAt = false, nextChore(start, rateEvery)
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
			if err = change(); err == nil {
				s.plan()
				err = s.commit(storing)
			}
		}
	}
	return err
}

// gather waits until a commit is due, or there are no more results to wait for.
func (s *schedule) gather() {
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
func (s *schedule) plan() {
	if workers := s.options.Workers; workers != nil {
		s.planner.SetLead(ladderLead * (s.options.Concurrency + workers.Slots()))
	}
	last := s.planner.Recorded() + int64(maxLead*cap(s.dispatcher.jobs))
	for s.planned = max(s.planned, s.planner.Recorded()); s.planned < last; s.planned++ {
		number := s.planned + 1
		pairing, ok := s.planner.Pairing(number)
		if !ok || !s.hasResult(number) && !s.dispatcher.send(Job{number, pairing, s.cast}) {
			return
		}
	}
}

func (s *schedule) hasResult(number int64) bool {
	// Only a ladder holds a match that it never sent out: a person's.
	return s.recorder.Has(number) || s.changes != nil && slices.ContainsFunc(s.held, func(r Report) bool { return r.Match.Number == number })
}

// commit stores the matches that have ended, and only then reports them.
func (s *schedule) commit(ctx context.Context) error {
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
	err := s.recorder.CommitWhile(ctx, matches, func(match *leaderboard.Match) bool {
		record(s.planner, match)
		return !s.planner.Done()
	})
	if err != nil {
		return err
	}
	for _, played := range batch {
		if s.recorder.Has(played.Match.Number) {
			s.played++
			s.reportOnce(played.News)
			if played.stored != nil {
				close(played.stored)
			}
		}
	}
	s.notifyStored()
	return nil
}

// salvage stores the people's matches that a stopped ladder still holds, since they cannot be
// played again. They take the numbers of those that they waited for, which will be planned anew.
func (s *schedule) salvage(ctx context.Context) error {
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

func (s *schedule) notifyStored() {
	s.options.Notify(Stored{Played: s.played, Planned: s.planner.Matches(), Status: s.planner.Status()})
}

// storable returns the reports that may be stored now, and holds those that must wait their turn.
func (s *schedule) storable(reports []Report) []Report {
	batch, next := reports[:0], s.planner.Recorded()+1
	s.held = nil
	for _, played := range reports {
		for s.recorder.Has(next) {
			next++
		}
		switch pairing, planned := s.planner.Pairing(played.Match.Number); {
		case !planned:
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

func (s *schedule) describe(ctx context.Context) error {
	start := time.Now()
	latest, err := outline(s.planner, s.roster.plan.Format.Kind)
	if err == nil {
		err = s.recorder.Describe(ctx, latest)
	}
	s.undescribed, s.describeAt = false, nextChore(start, describeEvery)
	return err
}

// nextChore returns when to do again what was begun at start and has just been done.
func nextChore(start time.Time, every time.Duration) time.Time {
	return start.Add(max(every, choreShare*time.Since(start)))
}

func (s *schedule) reportOnce(news []Event) {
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
