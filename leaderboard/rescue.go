package leaderboard

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// rescue saves what the open files hold, and returns sentences that say where it is.
func (g *fileGuard) rescue(displaced string) string {
	defer g.detachLog()
	if g.overwritten {
		return "Another file was written over it, which left nothing to save. Copy that file into place again before you use it"
	}
	if displaced != g.path && g.checkpoint() {
		return fmt.Sprintf("Every result is safe in %s: start again to resume", g.path)
	}
	saved, err := g.saveCopy(filepath.Dir(g.path))
	if err != nil {
		// The folder may have gone with the file.
		saved, err = g.saveCopy(os.TempDir())
	}
	// This completes a file that was moved without its log.
	g.checkpoint()
	if err != nil {
		return fmt.Sprintf("Its results could not be saved: %v", err)
	}
	return fmt.Sprintf("Every result is saved in %s: to resume, rename that to %s and start again", saved, g.path)
}

// detachLog takes our log and its index away from the path, where SQLite would apply them to
// the next database. A log that still holds data is kept under another name.
func (g *fileGuard) detachLog() {
	for _, suffix := range [...]string{"-wal", "-shm"} {
		name := g.path + suffix
		now, err := os.Stat(name)
		switch {
		case err != nil || !os.SameFile(now, g.seen[suffix]):
		case suffix == "-wal" && now.Size() > 0:
			_ = os.Rename(name, name+".orphaned")
		default:
			_ = os.Remove(name)
		}
	}
}

// checkpoint moves the whole log into the main file, and reports whether it could.
func (g *fileGuard) checkpoint() bool {
	var busy, frames, moved int64
	err := g.conn.QueryRowContext(context.Background(), `PRAGMA wal_checkpoint(TRUNCATE)`).Scan(&busy, &frames, &moved)
	return err == nil && busy == 0
}

// saveCopy names the copy by its contents, so that the several ledgers of a server leave one file.
func (g *fileGuard) saveCopy(dir string) (string, error) {
	name, extension := filepath.Base(g.path), filepath.Ext(g.path)
	stem := filepath.Join(dir, strings.TrimSuffix(name, extension)+"-rescued")
	var saved string
	err := writeCopy(context.Background(), g.conn, stem, func(copied *os.File) (string, error) {
		hash := sha256.New()
		_, err := io.Copy(hash, copied)
		saved = fmt.Sprintf("%s-%.4x%s", stem, hash.Sum(nil), extension)
		return saved, err
	})
	return saved, err
}
