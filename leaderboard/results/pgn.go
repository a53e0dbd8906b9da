package results

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"
)

// pgnPreamble is how many bytes of comments may come before the first game.
const pgnPreamble = 8 << 10

var (
	pgnStart = regexp.MustCompile(`(?m)^\s*\[(Event|White|Black|Result)\s+"`)
	// Some programs leave the quotes inside a value unescaped, so it runs to the first `"]`.
	pgnTag     = regexp.MustCompile(`^\[\s*(\w+)\s*"((?:\\.|[^\\])*?)"\s*\]`)
	pgnEscapes = strings.NewReplacer(`\"`, `"`, `\\`, `\`)
)

// pgnGame is what is known of the game being read.
type pgnGame struct {
	// line is where the game starts, or 0 before the first.
	line                 int
	white, black, result string
	// ending is the result that ends the moves.
	ending   string
	hasMoves bool
}

// pgnReader reads the players and results of Portable Game Notation. It does not check the moves.
type pgnReader struct {
	results *Results
	game    pgnGame
	// comment is the line of a brace that is not closed yet, or 0.
	comment int
}

func (r *Results) readPGN(text *bufio.Reader) error {
	r.options.FirstSeatIsA = true
	p := &pgnReader{results: r}
	if err := eachLine(text, p.readLine); err != nil {
		return err
	}
	if p.comment != 0 {
		return atLine(p.comment, errUnclosedComment)
	}
	return p.endGame()
}

var errUnclosedComment = errors.New("a comment starts with { and is not closed")

func (p *pgnReader) readLine(number int, line []byte) error {
	if bytes.HasPrefix(line, []byte("%")) {
		return nil
	}
	// A later comment's brace would close this one, and the games between would be lost.
	if p.comment != 0 && bytes.HasPrefix(line, []byte(`[White "`)) {
		return atLine(p.comment, errUnclosedComment)
	}
	for {
		line = bytes.TrimSpace(line)
		switch {
		case len(line) == 0:
			return nil
		case p.comment != 0:
			_, rest, closed := bytes.Cut(line, []byte("}"))
			if !closed {
				return nil
			}
			line, p.comment = rest, 0
		case line[0] == ';':
			return nil
		case line[0] == '{':
			line, p.comment = line[1:], number
		case line[0] == '[':
			tag := pgnTag.FindSubmatch(line)
			if tag == nil {
				return atLine(number, fmt.Errorf(`%.40q is not a tag, such as [White "ida"]`, line))
			}
			if err := p.readTag(number, string(tag[1]), string(tag[2])); err != nil {
				return err
			}
			line = line[len(tag[0]):]
		default:
			end := bytes.IndexAny(line, "{;[")
			if end < 0 {
				end = len(line)
			}
			p.readMoves(bytes.TrimSpace(line[:end]))
			line = line[end:]
		}
	}
}

func (p *pgnReader) readMoves(moves []byte) {
	p.game.hasMoves = true
	switch last := string(moves[bytes.LastIndexAny(moves, " \t")+1:]); last {
	case "1-0", "0-1", "1/2-1/2":
		p.game.ending = last
	}
}

func (p *pgnReader) readTag(number int, name, value string) error {
	var field *string
	switch name {
	case "White":
		field = &p.game.white
	case "Black":
		field = &p.game.black
	case "Result":
		field = &p.game.result
	}
	// In a file without moves, only a repeated tag shows that another game has begun.
	if p.game.hasMoves || field != nil && *field != "" {
		if err := p.endGame(); err != nil {
			return err
		}
	}
	p.game.line = cmp.Or(p.game.line, number)
	if field != nil {
		*field = pgnEscapes.Replace(value)
	}
	return nil
}

func (p *pgnReader) endGame() error {
	game := p.game
	p.game = pgnGame{}
	if game.line == 0 {
		return nil
	}
	result := cmp.Or(game.result, game.ending)
	if result == unfinished {
		p.results.addVoid()
		return nil
	}
	ranks := parseResult(result)
	switch {
	case cmp.Or(game.white, "?") == "?" || cmp.Or(game.black, "?") == "?":
		return atLine(game.line, errors.New("this game needs a name in both its White and Black tags"))
	case ranks == nil:
		return atLine(game.line, fmt.Errorf("this game's result is %.40q; write 1-0, 0-1, 1/2-1/2 or *", result))
	case game.ending != "" && !agree(parseResult(game.ending), ranks):
		return atLine(game.line, fmt.Errorf("this game's Result tag is %.40q, but its moves end in %s", result, game.ending))
	}
	return atLine(game.line, p.results.addMatch([]string{game.white, game.black}, ranks, nil))
}
