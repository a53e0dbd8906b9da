package bot

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/botarena/botarena/internal/folder"
	"github.com/botarena/botarena/internal/program/host"
	"github.com/botarena/botarena/rules"
)

// OpenGame starts a version of a game that is a program, in its copy. It ends with the runtime.
func (r *Runtime) OpenGame(ctx context.Context, version *folder.Program, timeout time.Duration) (*host.Game, error) {
	command, err := r.Copies.Program(ctx, "the game", version.Folder, version.Command)
	if err != nil {
		return nil, err
	}
	game, err := host.Open(host.Options{Version: version, Program: command, Engine: r.options.Engine, Timeout: timeout})
	if failure, ok := errors.AsType[*rules.Failure](err); ok {
		return nil, fmt.Errorf("%w\n%s", err, version.Folder.Advice(failure.Stderr))
	} else if err != nil {
		return nil, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.games = append(r.games, game)
	return game, nil
}
