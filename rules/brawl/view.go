package brawl

// Action is what a player does on one tick. Without one, its move and aim stay as
// they were and it throws nothing.
type Action struct {
	// MoveX and MoveY are a vector, which is cut to length 1.
	MoveX Fixed `json:"move_x" protobuf:"zigzag32,1,opt,name=move_x"`
	MoveY Fixed `json:"move_y" protobuf:"zigzag32,2,opt,name=move_y"`
	// Aim is in degrees: 0 is +x and 90 is +y.
	Aim Fixed `json:"aim" protobuf:"zigzag32,3,opt,name=aim"`
	// Fire throws a fireball, if the player's cooldown is 0.
	Fire bool `json:"fire" protobuf:"varint,4,opt,name=fire"`
}

// View is the whole position. Nothing is hidden from any seat.
type View struct {
	// Tick counts the ticks played.
	Tick int32 `json:"tick" protobuf:"varint,1,opt,name=tick"`
	// You is the viewer's index in Players, or -1 for a spectator.
	You int32 `json:"you" protobuf:"zigzag32,2,opt,name=you"`
	// HalfSize is the distance from the centre, (0, 0), to each outer wall.
	HalfSize       Fixed `json:"half_size" protobuf:"zigzag32,3,opt,name=half_size"`
	Radius         Fixed `json:"radius" protobuf:"zigzag32,4,opt,name=radius"`
	FireballRadius Fixed `json:"fireball_radius" protobuf:"zigzag32,5,opt,name=fireball_radius"`
	// Players has an entry for every seat, filled or not.
	Players   []Player   `json:"players" protobuf:"bytes,6,rep,name=players"`
	Fireballs []Fireball `json:"fireballs" protobuf:"bytes,7,rep,name=fireballs"`
	// Explosions are those of the last tick.
	Explosions []Explosion `json:"explosions" protobuf:"bytes,8,rep,name=explosions"`
	// Walls leaves out the four outer walls.
	Walls []Wall `json:"walls" protobuf:"bytes,9,rep,name=walls"`
	// Teams, if there are any, is their number. A seat plays for team seat % teams.
	Teams int32 `json:"teams,omitempty" protobuf:"varint,10,opt,name=teams"`
}

// Player is the disc of one seat.
type Player struct {
	Seat  int32 `json:"seat" protobuf:"varint,1,opt,name=seat"`
	Alive bool  `json:"alive" protobuf:"varint,2,opt,name=alive"`
	X     Fixed `json:"x" protobuf:"zigzag32,3,opt,name=x"`
	Y     Fixed `json:"y" protobuf:"zigzag32,4,opt,name=y"`
	VX    Fixed `json:"vx" protobuf:"zigzag32,5,opt,name=vx"`
	VY    Fixed `json:"vy" protobuf:"zigzag32,6,opt,name=vy"`
	Life  int32 `json:"life" protobuf:"varint,7,opt,name=life"`
	Mass  Fixed `json:"mass" protobuf:"zigzag32,8,opt,name=mass"`
	// MoveX, MoveY and Aim are held from its last action. Aim is from 0 to under 360.
	MoveX Fixed `json:"move_x" protobuf:"zigzag32,9,opt,name=move_x"`
	MoveY Fixed `json:"move_y" protobuf:"zigzag32,10,opt,name=move_y"`
	Aim   Fixed `json:"aim" protobuf:"zigzag32,11,opt,name=aim"`
	// Cooldown is how many ticks it must wait to throw.
	Cooldown int32 `json:"cooldown" protobuf:"varint,12,opt,name=cooldown"`
	// Damage is the power of all its hits on others.
	Damage int32 `json:"damage" protobuf:"varint,13,opt,name=damage"`
	// Out is the tick of the first view that showed it eliminated, or else 0.
	Out int32 `json:"out" protobuf:"varint,14,opt,name=out"`
}

// Fireball is a fireball in the air.
type Fireball struct {
	// ID is never used again in the match.
	ID    int32 `json:"id" protobuf:"varint,1,opt,name=id"`
	Owner int32 `json:"owner" protobuf:"varint,2,opt,name=owner"`
	X     Fixed `json:"x" protobuf:"zigzag32,3,opt,name=x"`
	Y     Fixed `json:"y" protobuf:"zigzag32,4,opt,name=y"`
	VX    Fixed `json:"vx" protobuf:"zigzag32,5,opt,name=vx"`
	VY    Fixed `json:"vy" protobuf:"zigzag32,6,opt,name=vy"`
	// Aim is where it accelerates to, until it has Bounced.
	Aim     Fixed `json:"aim" protobuf:"zigzag32,7,opt,name=aim"`
	Bounced bool  `json:"bounced" protobuf:"varint,8,opt,name=bounced"`
	// Age counts the ticks on which it has moved.
	Age int32 `json:"age" protobuf:"varint,9,opt,name=age"`

	// exploded marks it for removal at the end of the tick.
	exploded bool
}

// Explosion is where a fireball exploded.
type Explosion struct {
	ID    int32 `json:"id" protobuf:"varint,1,opt,name=id"`
	Owner int32 `json:"owner" protobuf:"varint,2,opt,name=owner"`
	X     Fixed `json:"x" protobuf:"zigzag32,3,opt,name=x"`
	Y     Fixed `json:"y" protobuf:"zigzag32,4,opt,name=y"`
}

// Wall is a solid rectangle.
type Wall struct {
	MinX Fixed `json:"min_x" protobuf:"zigzag32,1,opt,name=min_x"`
	MinY Fixed `json:"min_y" protobuf:"zigzag32,2,opt,name=min_y"`
	MaxX Fixed `json:"max_x" protobuf:"zigzag32,3,opt,name=max_x"`
	MaxY Fixed `json:"max_y" protobuf:"zigzag32,4,opt,name=max_y"`
}

func (p *Player) position() vec   { return vecOf(p.X, p.Y) }
func (p *Player) velocity() vec   { return vecOf(p.VX, p.VY) }
func (f *Fireball) position() vec { return vecOf(f.X, f.Y) }
func (f *Fireball) velocity() vec { return vecOf(f.VX, f.VY) }

func (p *Player) setVelocity(v vec) { p.VX, p.VY = v.cut(speedLimit).fixed() }

// copyFrom makes v equal to another view, in v's own memory.
func (v *View) copyFrom(from *View) {
	v.Tick, v.You, v.Teams = from.Tick, from.You, from.Teams
	v.HalfSize, v.Radius, v.FireballRadius = from.HalfSize, from.Radius, from.FireballRadius
	v.Players = refill(v.Players, from.Players)
	v.Fireballs = refill(v.Fireballs, from.Fireballs)
	v.Explosions = refill(v.Explosions, from.Explosions)
	v.Walls = refill(v.Walls, from.Walls)
}

// refill copies a list into dst. The result is never nil, and has as much room as
// the source, so that it need not grow later in the match.
func refill[T any](dst, source []T) []T {
	if dst == nil || cap(dst) < cap(source) {
		dst = make([]T, 0, cap(source))
	}
	return append(dst[:0], source...)
}
