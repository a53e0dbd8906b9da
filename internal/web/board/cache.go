package board

import (
	"slices"
	"strconv"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/botarena/botarena/leaderboard"
)

const (
	// A cache drops what was used longest ago until it is within both limits, or holds one
	// value. A unit of weight is about 50 bytes.
	maxCached       = 64
	maxCachedWeight = 1_000_000
	// A value that is out of date is still used for reuseFactor times as long as it took to
	// load. Refitting a table that never stops changing then takes a tenth of a core.
	reuseFactor = 9
)

// weightOf counts the pairs that have met, so a large knockout is light.
func weightOf(s *leaderboard.Standings) int {
	weight := 20 * len(s.Rows)
	for _, met := range s.Cross {
		weight += len(met)
	}
	return weight
}

// cache keeps fitted tables by id, so that any number of visitors cause one fit.
type cache[V interface{ weight() int }] struct {
	loads   singleflight.Group
	mutex   sync.Mutex
	entries []cached[V] // the one used last is at the end
}

type cached[V any] struct {
	id         int64
	progress   any
	value      V
	reuseUntil time.Time
}

// get returns the value for id, loading it if progress, which must be comparable, has moved on.
// While more progress is to come, the value may lag behind.
func (c *cache[V]) get(id int64, progress any, final bool, load func() (V, error)) (V, error) {
	usable := func(entry cached[V]) bool {
		return entry.progress == progress || !final && time.Now().Before(entry.reuseUntil)
	}
	entry, ok := c.use(id)
	if ok && usable(entry) {
		return entry.value, nil
	}
	value, err, _ := c.loads.Do(strconv.FormatInt(id, 10)+strconv.FormatBool(final), func() (any, error) {
		// Another load may have ended since the look above.
		entry, ok := c.use(id)
		if ok && usable(entry) {
			return entry.value, nil
		}
		began := time.Now()
		value, err := load()
		if err == nil {
			c.put(cached[V]{id, progress, value, time.Now().Add(reuseFactor * time.Since(began))})
		}
		return value, err
	})
	return value.(V), err
}

func (c *cache[V]) use(id int64) (entry cached[V], ok bool) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	entry, ok = c.remove(id)
	if ok {
		c.entries = append(c.entries, entry)
	}
	return entry, ok
}

func (c *cache[V]) put(entry cached[V]) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.remove(entry.id)
	c.entries = append(c.entries, entry)
	weight := 0
	for _, e := range c.entries {
		weight += e.value.weight()
	}
	for len(c.entries) > 1 && (len(c.entries) > maxCached || weight > maxCachedWeight) {
		weight -= c.entries[0].value.weight()
		c.entries = slices.Delete(c.entries, 0, 1)
	}
}

func (c *cache[V]) remove(id int64) (entry cached[V], ok bool) {
	i := slices.IndexFunc(c.entries, func(e cached[V]) bool { return e.id == id })
	if i < 0 {
		return entry, false
	}
	entry = c.entries[i]
	c.entries = slices.Delete(c.entries, i, i+1)
	return entry, true
}
