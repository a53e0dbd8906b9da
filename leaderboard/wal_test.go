package leaderboard_test

import (
	"database/sql"
	"os"
	"sync"
	"testing"
	"time"
)

func TestTheLogIsEmptiedThoughSomeoneIsAlwaysReading(t *testing.T) {
	if testing.Short() {
		t.Skip("writes tens of megabytes")
	}
	path := tempPath(t)
	r := start(t, open(t, path), cup(2, 2))
	site := must(sql.Open("sqlite", path+"?_pragma=busy_timeout(30000)"))
	defer site.Close()
	read := func() *sql.Tx {
		tx := must(site.Begin())
		check(tx.QueryRow(`SELECT count(*) FROM matches`).Scan(new(int)))
		return tx
	}
	var readers sync.WaitGroup
	done, current := make(chan struct{}), read()
	defer readers.Wait()
	defer close(done)
	readers.Go(func() {
		for {
			select {
			case <-done:
				check(current.Rollback())
				return
			case <-time.After(time.Millisecond):
				next := read()
				check(current.Rollback())
				current = next
			}
		}
	})

	var largest int64
	for number := range int64(500) {
		m := played(number+1, "a1 b2")
		if number == 0 {
			m.Replay = make([]byte, 33<<20)
		}
		r.store(m)
		size := must(os.Stat(path + "-wal")).Size()
		if largest = max(largest, size); size < largest/2 {
			return
		}
	}
	t.Errorf("the log grew to %d bytes, and never shrank", largest)
}
