package battlesnake

import (
	"context"
	"fmt"
	"net"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/internal/process"
)

// pollEvery is the pause between two attempts to reach a server that is starting.
const pollEvery = 20 * time.Millisecond

// Servers keeps bots' connections, and the servers that it has started, between matches.
type Servers struct {
	processes *process.Pool

	mu sync.Mutex
	// servers is in order of last use.
	servers []*server
}

// NewServers keeps as many between matches as the pool has room for. It must be closed.
func NewServers(processes *process.Pool) *Servers {
	return &Servers{processes: processes}
}

// Close stops the servers and closes the connections. Every match must have ended.
func (p *Servers) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, s := range p.servers {
		s.stop()
	}
	p.servers = nil
}

// server is one address at which a bot answers.
type server struct {
	bot    *Bot
	client *client
	// queue lets one move through at a time; see [player.Queue].
	queue arena.Cores
	// starting is held while it is made ready. The process is nil unless we have started one.
	starting sync.Mutex
	process  *process.Process

	mu sync.Mutex
	// seats are those that it plays in now. They all get its output.
	seats []*arena.Seat
	// slowest is the longest that a move has taken.
	slowest time.Duration
	// awake are the players whose turn it is.
	awake []*player
}

// acquire finds a seat a server, which may not be running. It must be released.
func (p *Servers) acquire(bot *Bot, seat *arena.Seat) (*server, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	i := slices.IndexFunc(p.servers, func(s *server) bool { return s.bot == bot && (!bot.hasCopies() || s.idle()) })
	if i < 0 {
		client, err := p.clientFor(bot)
		if err != nil {
			return nil, err
		}
		i, p.servers = len(p.servers), append(p.servers, &server{bot: bot, client: client, queue: arena.NewCores(1)})
	}
	s := p.servers[i]
	s.mu.Lock()
	defer s.mu.Unlock()
	s.seats = append(s.seats, seat)
	return s, nil
}

func (p *Servers) clientFor(bot *Bot) (*client, error) {
	if !bot.hasCopies() {
		return newClient(bot.URL, bot.PublicOnly)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("finding a free port: %w", err)
	}
	// It stays open meanwhile, so that a second attempt gets another port.
	defer listener.Close()
	port := strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
	// A server that is still starting has not yet bound the port that it was given.
	if slices.ContainsFunc(p.servers, func(s *server) bool { return s.port() == port }) {
		return p.clientFor(bot)
	}
	return newClient(strings.ReplaceAll(bot.URL, Port, port), bot.PublicOnly)
}

// release gives a server back. Unless keep is set, its program is started anew for its next match.
func (p *Servers) release(s *server, seat *arena.Seat, keep bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	s.mu.Lock()
	s.seats = slices.DeleteFunc(s.seats, func(other *arena.Seat) bool { return other == seat })
	s.mu.Unlock()
	p.servers = slices.DeleteFunc(p.servers, func(other *server) bool { return other == s })
	if !keep && s.idle() {
		s.stop()
		return
	}
	p.servers = append(p.servers, s)
	idle := 0
	for i := len(p.servers) - 1; i >= 0; i-- {
		if !p.servers[i].idle() {
			continue
		}
		idle++
		if idle > p.processes.Room() {
			p.servers[i].stop()
			p.servers = slices.Delete(p.servers, i, i+1)
		}
	}
}

func (s *server) idle() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.seats) == 0
}

func (s *server) port() string {
	_, port, _ := net.SplitHostPort(s.client.address)
	return port
}

func (s *server) log(text []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, seat := range s.seats {
		seat.Log(arena.FromStderr, text)
	}
}

// ready starts the bot's program if that is not running, and fetches the bot's details
// if it is new. The process is nil for a bot that runs elsewhere.
func (s *server) ready(ctx context.Context, processes *process.Pool, limit time.Duration) (*process.Process, error) {
	s.starting.Lock()
	defer s.starting.Unlock()
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	launch := s.bot.Program != nil && !s.running()
	if launch {
		if err := s.launch(ctx, processes, limit); err != nil {
			s.stop()
			return nil, err
		}
	}
	if launch || s.bot.details.Load() == nil {
		if fault := s.bot.fetchDetails(ctx, s.client); fault != nil {
			s.stop()
			return nil, fault
		}
	}
	return s.process, nil
}

func (s *server) running() bool {
	if s.process == nil {
		return false
	}
	select {
	case <-s.process.Exited():
		return false
	default:
		return true
	}
}

func (s *server) launch(ctx context.Context, processes *process.Pool, limit time.Duration) (err error) {
	s.stop()
	// Another program at this address would play in the bot's place.
	if !s.awaitFreePort() {
		return fmt.Errorf("another program listens at %s, where a bot's server is to start; stop it, or put %s in the bot's url", s.client.address, Port)
	}
	program := *s.bot.Program
	program.Command, program.Env, program.LogStdout = slices.Clone(program.Command), []string{"PORT=" + s.port()}, true
	for i, word := range program.Command {
		program.Command[i] = strings.ReplaceAll(word, Port, s.port())
	}
	s.process, err = processes.Start(&program, s.log)
	if err != nil {
		return err
	}
	for !s.listening(ctx) {
		select {
		case <-s.process.Exited():
			return s.process.Ending()
		case <-ctx.Done():
			return arena.Faultf(arena.Timeout, "did not listen at %s within %v; check its port, or raise limits.start", s.client.address, limit)
		case <-time.After(pollEvery):
		}
	}
	return nil
}

func (s *server) listening(ctx context.Context) bool {
	socket, err := s.client.dialer.DialContext(ctx, "tcp", s.client.address)
	if err == nil {
		_ = socket.Close()
	}
	return err == nil
}

func (s *server) stop() {
	s.client.close()
	if s.process == nil {
		return
	}
	_ = s.process.Close()
	s.process = nil
	s.awaitFreePort()
}

// awaitFreePort waits up to a second until nothing listens at the address. A stopped server's child
// may hold the port for a moment, and so may a process that we forked while we looked for a free one.
func (s *server) awaitFreePort() bool {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	for began := time.Now(); s.listening(ctx); time.Sleep(pollEvery) {
		if time.Since(began) > time.Second {
			return false
		}
	}
	return true
}
