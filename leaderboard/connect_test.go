package leaderboard

import (
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"
)

func TestReadersGiveTheirMemoryBackAfterARush(t *testing.T) {
	path := filepath.Join(t.TempDir(), "botarena.db")
	synctest.Test(t, func(t *testing.T) {
		l, err := Open(t.Context(), path)
		if err != nil {
			t.Fatal(err)
		}
		defer l.Close()
		for range maxReaders {
			conn, err := l.reader.Conn(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			time.AfterFunc(time.Second, func() { _ = conn.Close() })
		}
		for range 18 {
			time.Sleep(10 * time.Second)
			if _, err := l.Tournaments(t.Context()); err != nil {
				t.Fatal(err)
			}
		}
		if open := l.reader.Stats().OpenConnections; open != 1 {
			t.Errorf("%d connections are open, where one would do", open)
		}
	})
}
