package rules

import "strings"

// Transcriber is a State whose rules run outside this program. A replay keeps its transcript,
// so that the match can be shown without them.
type Transcriber interface {
	// Transcript returns the positions so far. Equal seeds and inputs give equal bytes.
	Transcript() []byte
	// Follow makes a new state take its positions from a transcript, and not from its rules.
	Follow(transcript []byte)
}

// Transcript returns a match's transcript, or nil if its state is no [Transcriber].
func Transcript(match Sim) []byte {
	if t := transcriberOf(match); t != nil {
		return t.Transcript()
	}
	return nil
}

// Follow makes a new match follow a transcript, unless that is nil.
func Follow(match Sim, transcript []byte) {
	if t := transcriberOf(match); t != nil && transcript != nil {
		t.Follow(transcript)
	}
}

func transcriberOf(match Sim) Transcriber {
	if s, ok := match.(interface{ transcriber() Transcriber }); ok {
		return s.transcriber()
	}
	return nil
}

func (s *sim[C, V, A]) transcriber() Transcriber {
	transcriber, _ := s.state.(Transcriber)
	return transcriber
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
