package upload

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"runtime"
	"strings"
	"time"
	"unicode"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/internal/refusal"
	"github.com/botarena/botarena/internal/sandbox"
)

// Verdict is what became of an upload.
type Verdict struct {
	// Hash names the artifact. It is empty if the upload was refused.
	Hash string `json:"hash,omitempty"`
	// Refusal tells the author what is wrong.
	Refusal  string `json:"refusal,omitempty"`
	Language string `json:"language,omitempty"`
	Entry    string `json:"entry,omitempty"`
	// Log is the start of what the build wrote, without control characters.
	Log string `json:"log,omitempty"`
}

const platform = runtime.GOOS + "/" + runtime.GOARCH

// Add checks and builds an upload, and stores the result. A refused upload leaves nothing
// behind. An error is our own failure, and says nothing about the upload.
func (s *Store) Add(ctx context.Context, u Upload) (Verdict, error) {
	b := &build{Store: s}
	hash, err := b.run(ctx, u)
	if ctx.Err() != nil && err != nil {
		return Verdict{}, ctx.Err()
	}
	verdict := Verdict{Language: b.Language, Entry: b.Entry, Log: b.log.String()}
	if refused, ok := errors.AsType[*refusal.Error](err); ok {
		verdict.Refusal = refused.Message
	} else if err != nil {
		return Verdict{}, fmt.Errorf("storing an upload: %w", err)
	} else {
		verdict.Hash = hash
	}
	return verdict, nil
}

// build is one upload on its way into the store.
type build struct {
	*Store
	manifest
	files tree
	log   buildLog
}

func (b *build) run(ctx context.Context, u Upload) (hash string, err error) {
	b.files, err = u.unpack(b.config.Limits)
	if err != nil {
		return "", err
	}
	b.manifest, err = b.config.detect(b.files.names(), u.Language, u.Entry)
	if err != nil {
		return "", err
	}
	b.addLibrary(u.Library[b.Language])
	if err := b.Check(ctx, b.Language); err != nil {
		return "", refuse("this server cannot take a bot in %s: %v", b.Language, err)
	}
	var check func(dir string) error
	t := b.tools[b.Language]
	if b.Language == wasm {
		b.files, b.Entry = tree{moduleFile: {data: b.files[b.Entry].data}}, moduleFile
		check = func(dir string) error {
			return b.limited(ctx, "the module", func(ctx context.Context) error { return b.compileModule(ctx, dir, &b.log) })
		}
	} else if len(t.Build) > 0 {
		if err := b.cache.Stage(func(staging string) error { return b.compile(ctx, t, filepath.Join(staging, botFolder)) }); err != nil {
			return "", err
		}
	}
	if t.standsAlone() {
		b.Platform = platform
		if program := t.Run[0][len("./"):]; !b.files[program].executable {
			return "", refuse("there is no program %s to run; does the bot have a main function?", program)
		}
	}
	content := assemble(b.manifest, b.files)
	hash = content.hash()
	if b.has(hash) {
		return hash, nil
	}
	return hash, b.place(hash, content, check)
}

func (b *build) addLibrary(library map[string][]byte) {
	for name, data := range library {
		name = path.Join(path.Dir(b.Entry), name)
		if _, own := b.files[name]; !own && len(b.files.under(name)) == 0 {
			b.files[name] = file{data: data}
		}
	}
}

// buildScript works on a copy in /tmp, which is all the disk that a build has.
const buildScript = `{ test ! -d /cache || cp -Rs /cache /tmp/cache; } && cp -R /upload /tmp/bot && cd /tmp/bot && exec "$@"`

// compile replaces the files with what the language's build makes of them.
func (b *build) compile(ctx context.Context, t *tools, dir string) error {
	box, boxErr := b.sandbox()
	spec, specErr := t.spec(ctx, true)
	if err := errors.Join(boxErr, specErr, b.files.write(dir)); err != nil {
		return err
	}
	spec.Mounts = append(spec.Mounts, sandbox.Mount{From: dir, To: "/upload"})
	spec.Command = append([]string{"sh", "-c", buildScript, "sh"}, t.expand(t.Build, b.Entry, b.files.names())...)
	return b.limited(ctx, "the build", func(ctx context.Context) error {
		return box.Run(ctx, spec, b.log.add, func(tmp fs.FS) (err error) {
			built, _ := fs.Sub(tmp, botFolder) // fails only for a bad name
			b.files, err = newReader(b.config.Limits.UnpackedMiB, b.config.Limits.Files).readFolder(built)
			if err != nil {
				return refuse("after the build, %v", err)
			}
			return nil
		})
	})
}

// limited runs a step when there is room, within the time for a build, and turns its fault into a refusal.
func (b *build) limited(ctx context.Context, subject string, step func(context.Context) error) error {
	if err := b.builds.Acquire(ctx, 1); err != nil {
		return err
	}
	defer b.builds.Release(1)
	seconds := b.config.Limits.BuildSeconds
	ctx, cancel := context.WithTimeoutCause(ctx, time.Duration(seconds)*time.Second, refuse("the build took more than %d s", seconds))
	defer cancel()
	err := step(ctx)
	if fault, ok := errors.AsType[*arena.Fault](err); ok {
		return refuse("%s %s; see the build log", subject, fault.Reason)
	}
	return err
}

// maxLog bounds a build log. The start is kept, since the first error is the one to mend.
const maxLog = 32 << 10

type buildLog struct {
	text []byte
	cut  bool
}

func (l *buildLog) add(text []byte) {
	room := maxLog - len(l.text)
	l.text, l.cut = append(l.text, text[:min(len(text), room)]...), l.cut || len(text) > room
}

func (l *buildLog) String() string {
	text := strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, strings.ToValidUTF8(string(l.text), "?"))
	if l.cut {
		text += "\n(the rest is left out)\n"
	}
	return text
}
