package upload

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/botarena/botarena/internal/sandbox/monitor"
)

// Config is the organiser's choices. The zero Config is the defaults.
type Config struct {
	Limits Limits `toml:"limits" json:"limits"`
	// Languages adds to the default languages. An entry with the name of a default replaces it.
	Languages map[string]Language `toml:"languages" json:"languages,omitempty"`
}

// Limits bounds uploads, builds and bots. A zero stands for the default.
type Limits struct {
	UploadMiB int `toml:"upload_mib" json:"upload_mib"`
	// UnpackedMiB and Files hold before and after the build.
	UnpackedMiB int `toml:"unpacked_mib" json:"unpacked_mib"`
	Files       int `toml:"files" json:"files"`
	// KeptMiB bounds the old versions that a contest stores for one account.
	KeptMiB int `toml:"kept_mib" json:"kept_mib"`

	// These are for a bot in one match.
	MemoryMiB int `toml:"memory_mib" json:"memory_mib"`
	DiskMiB   int `toml:"disk_mib" json:"disk_mib"`
	OutputMiB int `toml:"output_mib" json:"output_mib"`
	Processes int `toml:"processes" json:"processes"`

	BuildSeconds   int `toml:"build_seconds" json:"build_seconds"`
	BuildMemoryMiB int `toml:"build_memory_mib" json:"build_memory_mib"`
}

// maxLimit keeps all sums of limits far from overflow.
const maxLimit = 1 << 20

// Key is one of the [Limits], under its name in a config.
type Key struct {
	Name     string
	Value    *int
	standard int
}

// Keys returns all the limits.
func (l *Limits) Keys() []Key {
	return []Key{
		{"upload_mib", &l.UploadMiB, 16}, {"unpacked_mib", &l.UnpackedMiB, 64}, {"files", &l.Files, 2000}, {"kept_mib", &l.KeptMiB, 32},
		{"memory_mib", &l.MemoryMiB, 256}, {"disk_mib", &l.DiskMiB, 32}, {"output_mib", &l.OutputMiB, 32}, {"processes", &l.Processes, 64},
		{"build_seconds", &l.BuildSeconds, 60}, {"build_memory_mib", &l.BuildMemoryMiB, 1024},
	}
}

// Resolve fills in the defaults, or says what is wrong. [Open] calls it too.
func (c Config) Resolve() (Config, error) {
	for _, limit := range c.Limits.Keys() {
		if *limit.Value < 0 || *limit.Value > maxLimit {
			return c, fmt.Errorf("limits.%s is %d; it must be from 1 to %d", limit.Name, *limit.Value, maxLimit)
		}
		*limit.Value = cmp.Or(*limit.Value, limit.standard)
	}
	languages := defaultLanguages()
	maps.Copy(languages, c.Languages)
	c.Languages = languages
	for _, name := range slices.Sorted(maps.Keys(languages)) {
		switch l := languages[name]; {
		case l.Disabled:
		case name == wasm && len(l.Run)+len(l.Build) > 0:
			return c, fmt.Errorf("languages.%s has no commands; it can only be disabled", name)
		case name != wasm && len(l.Run) == 0:
			return c, fmt.Errorf(`languages.%s needs a command, such as run = ["ruby", "{entry}"]`, name)
		case len(l.Extensions) == 0 || slices.ContainsFunc(l.Extensions, func(e string) bool { return !strings.HasPrefix(e, ".") }):
			return c, fmt.Errorf(`languages.%s needs extensions that start with a dot, such as extensions = [".rb"]`, name)
		}
	}
	return c, nil
}

func mebibytes(n int) int64 { return int64(n) << 20 }

func (l Limits) forMatch() monitor.Resources {
	return monitor.Resources{Memory: mebibytes(l.MemoryMiB), Disk: mebibytes(l.DiskMiB), Output: mebibytes(l.OutputMiB), Processes: l.Processes}
}

func (l Limits) forBuild() monitor.Resources {
	return monitor.Resources{Memory: mebibytes(l.BuildMemoryMiB), Disk: mebibytes(l.BuildMemoryMiB) / 2, Output: mebibytes(l.OutputMiB), Processes: 256}
}
