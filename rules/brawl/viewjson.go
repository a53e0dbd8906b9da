package brawl

import "strconv"

// AppendJSON implements rules.JSONAppender. Left to [Fixed.MarshalJSON], an encoder would
// allocate for every decimal.
func (v *View) AppendJSON(dst []byte) []byte {
	out := object(dst).whole(`{"tick":`, v.Tick).whole(`,"you":`, v.You).
		fixed(`,"half_size":`, v.HalfSize).fixed(`,"radius":`, v.Radius).
		fixed(`,"fireball_radius":`, v.FireballRadius)
	out = appendList(out, `,"players":[`, v.Players, object.player)
	out = appendList(out, `,"fireballs":[`, v.Fireballs, object.fireball)
	out = appendList(out, `,"explosions":[`, v.Explosions, object.explosion)
	out = appendList(out, `,"walls":[`, v.Walls, object.wall)
	if v.Teams != 0 {
		out = out.whole(`,"teams":`, v.Teams)
	}
	return append(out, '}')
}

// object is JSON text that ends inside an object. Each key brings its own punctuation.
type object []byte

func (o object) whole(key string, value int32) object {
	return strconv.AppendInt(append(o, key...), int64(value), 10)
}

func (o object) fixed(key string, value Fixed) object { return value.appendTo(append(o, key...)) }

func (o object) flag(key string, value bool) object {
	return strconv.AppendBool(append(o, key...), value)
}

func appendList[T any](o object, key string, items []T, fields func(object, *T) object) object {
	o = append(o, key...)
	for i := range items {
		if i > 0 {
			o = append(o, ',')
		}
		o = append(fields(o, &items[i]), '}')
	}
	return append(o, ']')
}

func (o object) player(p *Player) object {
	return o.whole(`{"seat":`, p.Seat).flag(`,"alive":`, p.Alive).
		fixed(`,"x":`, p.X).fixed(`,"y":`, p.Y).fixed(`,"vx":`, p.VX).fixed(`,"vy":`, p.VY).
		whole(`,"life":`, p.Life).fixed(`,"mass":`, p.Mass).
		fixed(`,"move_x":`, p.MoveX).fixed(`,"move_y":`, p.MoveY).fixed(`,"aim":`, p.Aim).
		whole(`,"cooldown":`, p.Cooldown).whole(`,"damage":`, p.Damage).whole(`,"out":`, p.Out)
}

func (o object) fireball(f *Fireball) object {
	return o.whole(`{"id":`, f.ID).whole(`,"owner":`, f.Owner).
		fixed(`,"x":`, f.X).fixed(`,"y":`, f.Y).fixed(`,"vx":`, f.VX).fixed(`,"vy":`, f.VY).
		fixed(`,"aim":`, f.Aim).flag(`,"bounced":`, f.Bounced).whole(`,"age":`, f.Age)
}

func (o object) explosion(e *Explosion) object {
	return o.whole(`{"id":`, e.ID).whole(`,"owner":`, e.Owner).fixed(`,"x":`, e.X).fixed(`,"y":`, e.Y)
}

func (o object) wall(w *Wall) object {
	return o.fixed(`{"min_x":`, w.MinX).fixed(`,"min_y":`, w.MinY).
		fixed(`,"max_x":`, w.MaxX).fixed(`,"max_y":`, w.MaxY)
}
