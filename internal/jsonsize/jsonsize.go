// Package jsonsize measures JSON before it is decoded. The decoders bound neither the depth
// nor the number of values, so a small text could use up the stack or the memory.
package jsonsize

// Size is that of one text, which need not be valid.
type Size struct {
	// Depth is the deepest nesting, and Entries counts the lists, objects and nulls.
	Depth, Entries, Commas int
}

// Of measures a text.
func Of(text []byte) (size Size) {
	for i, depth, quoted := 0, 0, false; i < len(text); i++ {
		switch c := text[i]; {
		case c == '"':
			quoted = !quoted
		case c == '\\':
			i++
		case quoted:
		case c == ',':
			size.Commas++
		case c == '[' || c == '{':
			depth++
			size.Depth, size.Entries = max(size.Depth, depth), size.Entries+1
		case c == ']' || c == '}':
			depth--
		case c == 'n':
			size.Entries++
		}
	}
	return size
}
