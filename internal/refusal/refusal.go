// Package refusal is the error for a request that whoever made it can put right.
package refusal

import "fmt"

// Error says what is wrong in words that are fit to show.
type Error struct {
	// Status is the HTTP status to answer with.
	Status int
	// Message says what is wrong, and Advice, which may be empty, what to do about it.
	Message, Advice string
}

// New returns an [*Error] with a formatted message.
func New(status int, advice, format string, args ...any) error {
	return &Error{Status: status, Message: fmt.Sprintf(format, args...), Advice: advice}
}

func (e *Error) Error() string {
	if e.Advice == "" {
		return e.Message
	}
	return e.Message + ". " + e.Advice
}
