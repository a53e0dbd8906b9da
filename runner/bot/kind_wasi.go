package bot

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/internal/folder"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/runner/upload"
)

// kindWasm is a WASI module, which runs in the sandbox.
const kindWasm = "wasm"

// maxModuleMiB bounds a module's file.
const maxModuleMiB = 256

func init() {
	register(kind{
		name: kindWasm,
		is:   func(s *Spec) bool { return s.Wasm != "" },
		parse: func(word string, _ rules.Info) (Spec, bool, error) {
			// This tells "my bot.wasm" from the command "wasmtime bot.wasm".
			_, err := os.Stat(word)
			isModule := strings.EqualFold(filepath.Ext(word), ".wasm") && (err == nil || !strings.Contains(word, " "))
			return Spec{Name: filepath.Base(word), Wasm: word}, isModule, nil
		},
		check: func(s *Spec, c *Checker) {
			moduleSource(s, c.Dir).Check(func(key string, err error) { c.Report(strings.Replace(key, KindCommand, kindWasm, 1), err) })
		},
		source: moduleSource,
		open:   openModule,
	})
}

func moduleSource(s *Spec, dir string) *folder.Source {
	dir = folder.RealPath(folder.Resolve(dir, s.Dir))
	// By a relative path it is copied, wherever it lies.
	module, err := filepath.Rel(dir, folder.Resolve(dir, s.Wasm))
	if err != nil {
		dir, module = filepath.Split(s.Wasm)
	}
	return &folder.Source{Dir: dir, Build: s.Build, Command: []string{module}, Module: true, Chosen: true, OnlyNamed: true}
}

func openModule(ctx context.Context, r *Runtime, b *Bot) error {
	if r.options.Engine == nil {
		return errors.New("a WASI module needs a runtime; set the tournament's Engine to what wasi.Main returns")
	}
	module, err := readModule(ctx, b)
	if err != nil {
		return err
	}
	sandbox, err := r.sandbox(upload.Config{Limits: upload.Limits{UploadMiB: maxModuleMiB, UnpackedMiB: maxModuleMiB}})
	if err != nil {
		return err
	}
	verdict, err := sandbox.Add(ctx, upload.Upload{Name: "bot.wasm", Data: module})
	if err != nil {
		return err
	} else if verdict.Refusal != "" {
		return &StartError{Bot: b.Name, Fault: arena.Faultf(arena.Crash, "is no WASI module that can run here"), Output: verdict.Refusal + "\n" + verdict.Log}
	}
	loaded, err := sandbox.Load(ctx, verdict.Hash)
	b.playAs(func(Seat) arena.Player { return loaded.Player() })
	return err
}

func readModule(ctx context.Context, b *Bot) (module []byte, err error) {
	if b.Folder.Listing == "" {
		return os.ReadFile(folder.Resolve(b.Folder.Origin, b.Wasm))
	}
	for _, file := range b.Folder.Tree() {
		for _, hash := range file.Blobs {
			data, err := b.Folder.Blob(ctx, hash)
			module = append(module, data...)
			if err != nil || len(module) > maxModuleMiB<<20 {
				return module, err
			}
		}
	}
	return module, nil
}
