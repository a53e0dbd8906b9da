package rules

import (
	"fmt"
	"strings"
)

// Transcriber is a State whose rules run outside this program. A replay keeps its transcript,
// so that the match can be shown without them.
type Transcriber interface {
	// Transcript returns the positions so far. Equal seeds and inputs give equal bytes.
	Transcript() []byte
	// Follow makes a new state take its positions from a transcript, and not from its rules.
	Follow(transcript []byte)
}

func (s *sim[C, V, A]) Transcript() []byte {
	if transcriber, ok := s.state.(Transcriber); ok {
		return transcriber.Transcript()
	}
	return nil
}

func (s *sim[C, V, A]) Follow(transcript []byte) {
	if transcriber, ok := s.state.(Transcriber); ok && transcript != nil {
		transcriber.Follow(transcript)
	}
}

// Failure is what a State panics with when its rules, outside this program, have failed.
type Failure struct {
	// Reason completes "the game's program ...".
	Reason string
	// Stderr is the end of what the program wrote there.
	Stderr string
}

func (f *Failure) Error() string {
	message := "the game's program " + f.Reason
	if stderr := strings.TrimRight(f.Stderr, "\r\n"); stderr != "" {
		message += "\nIts stderr ends:\n  " + strings.ReplaceAll(stderr, "\n", "\n  ")
	}
	return message
}

// Recover is deferred, to turn the panic of a game or of a built-in bot into an error.
func Recover(err *error) {
	switch cause := recover().(type) {
	case nil:
	case *Failure:
		*err = cause
	default:
		*err = fmt.Errorf("the game failed: %v", cause)
	}
}
