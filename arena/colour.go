package arena

// Coloured is a [Player] that asks to be drawn in a colour of its own.
type Coloured interface {
	// Colour returns "#" and six hex digits, or "". It is safe on any goroutine.
	Colour() string
}

// ColourOf returns the colour that a player asks for, or "".
func ColourOf(player Player) string {
	if coloured, ok := player.(Coloured); ok {
		return coloured.Colour()
	}
	return ""
}
