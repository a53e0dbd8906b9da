package runner

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/runner/format"
)

const (
	// commitEvery is the least time between two commits, each of which waits for the disk.
	commitEvery = 50 * time.Millisecond
	// rateEvery is the least time between two refits of the stored ratings.
	rateEvery = 10 * time.Second
	// jobsPerWorker keeps a worker that plays instant matches busy from one commit to the next.
	jobsPerWorker = 1024
	// maxLead bounds how many queues' worth of matches may pass one that is still being played.
	maxLead = 8
)

// schedule plays the matches that the ledger lacks. One goroutine plans and commits,
// and workers play.
type schedule struct {
	roster     *roster
	tournament *leaderboard.Tournament
	recorder   *leaderboard.Recorder
	options    Options

	// Both have room for every match in flight, so no send waits.
	jobs     chan job
	outcomes chan outcome
	inFlight int
	// planned is the last number handed out, and played the number of stored matches.
	planned, played int64
	reported        map[reportKey]bool
}

type job struct {
	number int64
	format.Pairing
}

// reportKey names what is reported only once. The zero key is a void match.
type reportKey struct {
	bot  string
	kind arena.FaultKind
}

func (s *schedule) run(ctx context.Context) error {
	room := jobsPerWorker * min(s.options.Concurrency, max(s.options.Cores, 4))
	s.jobs, s.outcomes = make(chan job, room), make(chan outcome, room)
	s.planned, s.played, s.reported = s.recorder.Settled(), s.tournament.Played, map[reportKey]bool{}

	playing, stop := context.WithCancelCause(ctx)
	var workers sync.WaitGroup
	for range s.options.Concurrency {
		workers.Go(func() {
			if err := s.work(playing); err != nil {
				stop(err)
			}
		})
	}
	// What has been played is stored even after a cancel.
	storing := context.WithoutCancel(ctx)
	err := s.coordinate(playing, storing)
	stop(nil)
	workers.Wait()
	if err == nil {
		return s.recorder.Finish(storing)
	}
	return errors.Join(err, s.commit(storing, nil), s.recorder.Rate(storing))
}

func (s *schedule) work(ctx context.Context) error {
	for {
		select {
		case <-ctx.Done():
			return nil
		case next := <-s.jobs:
			played, err := s.play(ctx, next)
			if err != nil {
				return err
			}
			s.outcomes <- played
		}
	}
}

func (s *schedule) coordinate(playing, storing context.Context) error {
	var batch []outcome
	committed, rated := time.Time{}, time.Now()
	for s.plan(); s.inFlight > 0; s.plan() {
		select {
		case first := <-s.outcomes:
			batch = append(batch[:0], first)
		case <-playing.Done():
			return context.Cause(playing)
		}
		if len(s.outcomes)+1 < s.inFlight {
			time.Sleep(commitEvery - time.Since(committed))
		}
		committed = time.Now()
		if err := s.commit(storing, batch); err != nil {
			return err
		}
		if time.Since(rated) > rateEvery {
			if err := s.recorder.Rate(storing); err != nil {
				return err
			}
			rated = time.Now()
		}
	}
	return nil
}

// plan fills the queue with the next matches that have no result.
func (s *schedule) plan() {
	last := min(s.tournament.Planned, s.recorder.Settled()+int64(maxLead*cap(s.jobs)))
	for s.inFlight < cap(s.jobs) && s.planned < last {
		if s.planned++; !s.recorder.Has(s.planned) {
			planner := format.NewPlanner(s.roster.plan.Schedule)
			planner.Skip(s.planned - 1)
			pairing, _ := planner.Pairing(s.planned)
			s.jobs <- job{s.planned, pairing}
			s.inFlight++
		}
	}
}

// commit stores the batch and all other matches that have ended, and only then reports them.
func (s *schedule) commit(ctx context.Context, batch []outcome) error {
	for range len(s.outcomes) {
		batch = append(batch, <-s.outcomes)
	}
	if len(batch) == 0 {
		return nil
	}
	s.inFlight -= len(batch)
	// The workers need not wait for the disk.
	s.plan()
	matches := make([]leaderboard.Match, len(batch))
	for i := range batch {
		matches[i] = batch[i].match
	}
	if err := s.recorder.Commit(ctx, matches); err != nil {
		return err
	}
	for _, played := range batch {
		for _, news := range played.news {
			s.reportOnce(news)
		}
	}
	s.played += int64(len(batch))
	s.options.Notify(Stored{Played: s.played, Planned: s.tournament.Planned})
	return nil
}

func (s *schedule) reportOnce(news Event) {
	var key reportKey
	if faulted, ok := news.(Faulted); ok {
		key = reportKey{faulted.Bot, faulted.Fault.Kind}
	}
	if !s.reported[key] {
		s.reported[key] = true
		s.options.Notify(news)
	}
}
