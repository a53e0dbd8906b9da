package wire

// The kinds of room.
const (
	// KindOpen is a room that a visitor made. Its rounds are not rated.
	KindOpen = "open"
	// KindLive shows a tournament's matches. It has no seat to take.
	KindLive = "live"
	// KindEntrant is one person's place in a tournament. Its ID is secret, since
	// whoever has it plays as that person.
	KindEntrant = "entrant"
)

// The phases of a room, in order.
const (
	PhaseWaiting = "waiting"
	// PhaseCountdown shows the round's first frame.
	PhaseCountdown = "countdown"
	PhasePlaying   = "playing"
	PhaseResults   = "results"
)

// Who is in a seat.
const (
	SeatEmpty   = "empty"
	SeatPerson  = "person"
	SeatBuiltin = "builtin"
	// SeatBot is any bot that is not built in.
	SeatBot = "bot"
)

// Info is how a room stands. It is the reply to GET /api/rooms/{id} and POST /api/rooms.
// The room's page is /rooms/{id}, its socket /api/rooms/{id}/socket, and a bot takes a
// seat at /api/rooms/{id}/bot?name=NAME.
type Info struct {
	ID     string `json:"id" protobuf:"bytes,1,opt,name=id"`
	Kind   string `json:"kind" protobuf:"bytes,2,opt,name=kind"`
	Title  string `json:"title" protobuf:"bytes,3,opt,name=title"`
	Game   string `json:"game" protobuf:"bytes,4,opt,name=game"`
	Preset string `json:"preset" protobuf:"bytes,5,opt,name=preset"`
	// Private rooms are not listed.
	Private bool `json:"private" protobuf:"varint,6,opt,name=private"`
	// DropIn says that a seat taken during a round plays at once.
	DropIn bool `json:"drop_in" protobuf:"varint,7,opt,name=drop_in"`
	// TickMS is the time between frames.
	TickMS int `json:"tick_ms" protobuf:"varint,8,opt,name=tick_ms"`
	// Turns says that a round waits for the people who must act. TickMS is then how long a bot's move takes at least.
	Turns bool `json:"turns,omitempty" protobuf:"varint,30,opt,name=turns"`

	Phase string `json:"phase" protobuf:"bytes,9,opt,name=phase"`
	// LeftMS is what is left of a phase that ends by the clock, or 0.
	LeftMS int `json:"left_ms" protobuf:"varint,10,opt,name=left_ms"`
	// Notice, if set, says what the room is waiting for.
	Notice string `json:"notice" protobuf:"bytes,11,opt,name=notice"`

	// Seats are numbered as in the round. Where there is no dropping in, a round is
	// played by the first seats, with no gaps, so seats may move up as it starts.
	Seats []Seat `json:"seats" protobuf:"bytes,12,rep,name=seats"`
	// MinSeats must be filled for a round to begin.
	MinSeats int `json:"min_seats" protobuf:"varint,13,opt,name=min_seats"`
	Watchers int `json:"watchers" protobuf:"varint,14,opt,name=watchers"`
	// Bots are the built-in bots that the host may add, from the easiest.
	Bots []string `json:"bots" protobuf:"bytes,15,rep,name=bots"`

	// Results, best first, and RoundMS are of the last round, until the next starts. A round of turns has no RoundMS.
	Results []Result `json:"results" protobuf:"bytes,16,rep,name=results"`
	RoundMS int      `json:"round_ms" protobuf:"varint,17,opt,name=round_ms"`

	// Tournament and Replay are links from the site's root, with no leading slash, to
	// the room's tournament and to the replay of Results, once that is public. Either may be empty.
	Tournament string `json:"tournament" protobuf:"bytes,18,opt,name=tournament"`
	Replay     string `json:"replay" protobuf:"bytes,19,opt,name=replay"`

	// Forfeit, in a room of KindEntrant, says why its person forfeited their last match.
	Forfeit string `json:"forfeit,omitempty" protobuf:"bytes,20,opt,name=forfeit"`
	// Closed says why a tournament's room has nothing more to play. Standings are then the
	// first hundred lines of its table, if the tournament has finished.
	Closed    string     `json:"closed,omitempty" protobuf:"bytes,21,opt,name=closed"`
	Standings []Standing `json:"standings,omitempty" protobuf:"bytes,22,rep,name=standings"`

	// Teams, if there are any, is their number. A seat plays for team seat % teams.
	Teams int `json:"teams,omitempty" protobuf:"varint,40,opt,name=teams"`
	// Champion is the sole winner of a finished tournament whose format ranks its entrants.
	Champion string `json:"champion,omitempty" protobuf:"bytes,31,opt,name=champion"`
}

// Winners returns the results of the player or team that beat all others, or none after a draw.
func (i *Info) Winners() []Result {
	count := 0
	for _, result := range i.Results {
		if result.Rank > 1 {
			return i.Results[:count]
		} else if count > 0 && (i.Teams == 0 || result.Seat%i.Teams != i.Results[0].Seat%i.Teams) {
			break
		}
		count++
	}
	return nil
}

// Standing is a line of a tournament's table, which is ranked by its format or else by Elo. Rank 0 is no rank.
type Standing struct {
	Name   string `json:"name" protobuf:"bytes,1,opt,name=name"`
	Rank   int    `json:"rank" protobuf:"varint,2,opt,name=rank"`
	Wins   int64  `json:"wins" protobuf:"varint,3,opt,name=wins"`
	Draws  int64  `json:"draws" protobuf:"varint,4,opt,name=draws"`
	Losses int64  `json:"losses" protobuf:"varint,5,opt,name=losses"`
}

// Seat is one seat of a room.
type Seat struct {
	Kind string `json:"kind" protobuf:"bytes,1,opt,name=kind"`
	Name string `json:"name" protobuf:"bytes,2,opt,name=name"`
	Host bool   `json:"host" protobuf:"varint,3,opt,name=host"`
	// Away says that the seat is being kept for someone who has lost their connection.
	Away bool `json:"away" protobuf:"varint,4,opt,name=away"`
	// Ready is false while a tournament's match waits for this person to send "ready".
	Ready bool `json:"ready" protobuf:"varint,5,opt,name=ready"`
	// Wins counts the rounds won in this room.
	Wins int `json:"wins" protobuf:"varint,6,opt,name=wins"`
	// Colour, if set, is the one that the bot asks to be drawn in, like "#ff8800".
	Colour string `json:"colour,omitempty" protobuf:"bytes,7,opt,name=colour"`
}

// Result is one player's place in a round. Equal ranks draw.
type Result struct {
	Name  string `json:"name" protobuf:"bytes,1,opt,name=name"`
	Seat  int    `json:"seat" protobuf:"varint,2,opt,name=seat"`
	Rank  int    `json:"rank" protobuf:"varint,3,opt,name=rank"`
	Score int64  `json:"score" protobuf:"varint,4,opt,name=score"`
}

// Lobby is the reply to GET /api/rooms.
type Lobby struct {
	// Rooms are the public rooms: tournaments first, and then the newest.
	Rooms []Info `json:"rooms"`
	Games []Game `json:"games"`
}

// Game is a game that a room can be made for.
type Game struct {
	Name string `json:"name"`
	// Presets has the default first. A game with none of its own has one without a name.
	Presets []Preset `json:"presets"`
	// Bots has the easiest first.
	Bots []string `json:"bots"`
}

// Preset says what a room with that preset can seat.
type Preset struct {
	Name     string `json:"name"`
	MinSeats int    `json:"min_seats"`
	MaxSeats int    `json:"max_seats"`
	// Seats is how many to offer for a room of friends.
	Seats  int  `json:"seats"`
	DropIn bool `json:"drop_in"`
	// Teams, if there are any, is their number, and the seats must be a multiple of it.
	Teams int `json:"teams,omitempty"`
}

// Create is the body of POST /api/rooms. Only Game is needed. The first person to take a
// seat is the host, and the next in line after they leave.
type Create struct {
	Game    string `json:"game"`
	Preset  string `json:"preset,omitempty"`
	Seats   int    `json:"seats,omitempty"`
	Title   string `json:"title,omitempty"`
	Private bool   `json:"private,omitempty"`
	// Quick fills all seats but one with built-in bots, so that a round starts as soon
	// as one person arrives. Bot names them, and defaults to "greedy".
	Quick bool   `json:"quick,omitempty"`
	Bot   string `json:"bot,omitempty"`
	// From, in place of all but Bot, makes a private quick room whose rounds go on from a stored match.
	From *Position `json:"from,omitempty"`
}

// Position is a tick of a stored match, such as "cup@1/17", and the seat that is left for a person.
type Position struct {
	Match string `json:"match"`
	Tick  int    `json:"tick"`
	Seat  int    `json:"seat"`
}

// Problem is the body of a refusal from /api/rooms.
type Problem struct {
	Error string `json:"error"`
}
