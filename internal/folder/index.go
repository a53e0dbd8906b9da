package folder

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"time"

	"github.com/botarena/botarena/internal/store"
)

const indexFile = "index"

// stamp is what the system says of a file. While it stays the same, so do the contents.
type stamp struct {
	Size, Modified, Changed int64
	Inode                   uint64
}

func stampOf(path string, info fs.FileInfo) stamp {
	s := stamp{Size: info.Size(), Modified: info.ModTime().UnixNano()}
	s.Changed, s.Inode = changeOf(path, info)
	return s
}

// settled says that another write could no longer leave the stamp as it is, since clocks tick coarsely.
func (s stamp) settled() bool {
	tick := 20 * time.Millisecond
	if s.Modified%int64(time.Second) == 0 {
		tick = 2 * time.Second
	}
	return time.Since(time.Unix(0, max(s.Modified, s.Changed))).Abs() > tick
}

// indexed is a file that need not be read again while it has its stamp.
type indexed struct {
	Stamp stamp
	Blobs []string
}

// errBeingWritten says that a file was written while it was read.
var errBeingWritten = errors.New("keeps changing")

// hash returns the hashes of a file's blobs. It reads the file only if it has changed, or if keep
// is set, which is then given each blob.
func (f *Freezer) hash(e entry, keep func(hash string, data []byte) error) (hashes []string, err error) {
	before := stampOf(e.path, e.info)
	if known, ok := f.index[e.path]; ok && known.Stamp == before && keep == nil {
		return known.Blobs, nil
	}
	file, err := os.Open(e.path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s %w", e.path, errBeingWritten)
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	settled := before.settled()
	for left := before.Size; left > 0 && err == nil; left -= store.BlobSize {
		data := make([]byte, min(left, store.BlobSize))
		_, err = io.ReadFull(file, data)
		hashes = append(hashes, store.Hash(data))
		if err == nil && keep != nil {
			err = keep(hashes[len(hashes)-1], data)
		}
	}
	if after, statErr := file.Stat(); statErr != nil || stampOf(e.path, after) != before {
		return nil, fmt.Errorf("%s %w", e.path, errBeingWritten)
	}
	if err == nil && settled {
		f.index[e.path], f.indexChanged = indexed{before, hashes}, true
	}
	return hashes, err
}

// Close saves what is known of the files, so that the next freeze reads only those that change.
func (f *Freezer) Close() {
	if len(f.frozen) == 0 || f.options.Cache == "" {
		return
	}
	// Without these, the next freeze is only slower.
	_ = os.MkdirAll(f.options.Cache, 0o700)
	_ = os.WriteFile(filepath.Join(f.options.Cache, OutputMark), nil, 0o600)
	if !f.indexChanged {
		return
	}
	maps.DeleteFunc(f.index, func(path string, _ indexed) bool { return !isFile(path) })
	_ = store.SaveGob(filepath.Join(f.options.Cache, indexFile), f.index)
}

// batchSize bounds one write to the database, which keeps other writers waiting.
const batchSize = 16 << 20

// batch gathers blobs on their way to the store.
type batch struct {
	to    Blobs
	blobs map[string][]byte
	size  int
}

func (b *batch) add(ctx context.Context, hash string, data []byte) error {
	b.blobs[hash], b.size = data, b.size+len(data)
	if b.size < batchSize {
		return ctx.Err()
	}
	return b.flush(ctx)
}

func (b *batch) flush(ctx context.Context) error {
	err := b.to.PutBlobs(ctx, b.blobs)
	clear(b.blobs)
	b.size = 0
	return err
}
