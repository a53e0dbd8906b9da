package training

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
)

// protocolVersion is raised whenever the Python package must change with this one.
const protocolVersion = 1

// description is the first line that a learner is sent.
type description struct {
	Protocol int               `json:"protocol"`
	Arrays   []array           `json:"arrays"`
	Max      uint8             `json:"max"`
	Actions  []json.RawMessage `json:"actions"`
	Events   []string          `json:"events"`
}

// failure answers a command that was not carried out.
type failure struct {
	Error string `json:"error"`
	// Input says that the command was wrong, and has changed nothing.
	Input bool `json:"input"`
}

// Serve describes the batch, and then obeys commands until they end. Each is a line: "reset SEED",
// "step", "restart" or "replay ENV". So is each answer: an empty one, a replay or a failure.
func (b *Batch) Serve(commands io.Reader, answers io.Writer) error {
	training := &b.Variant.Training
	encoder := json.NewEncoder(answers)
	err := encoder.Encode(description{protocolVersion, b.layout, training.Observations[b.observation].Max, training.Actions, training.Events})
	lines := bufio.NewScanner(commands)
	for err == nil && lines.Scan() {
		if failed := b.obey(lines.Text(), answers); failed != nil {
			_, input := errors.AsType[*inputError](failed)
			err = encoder.Encode(failure{failed.Error(), input})
		}
	}
	return errors.Join(err, lines.Err())
}

func (b *Batch) obey(line string, answers io.Writer) (err error) {
	command, argument, _ := strings.Cut(line, " ")
	var number int64
	if argument != "" {
		if number, err = strconv.ParseInt(argument, 10, 64); err != nil {
			return &inputError{err.Error()}
		}
	}
	switch command {
	case "step":
		err = b.Step()
	case "reset":
		err = b.Reset(uint64(number))
	case "restart":
		err = b.Restart()
	case "replay":
		episode, err := b.Replay(int(number))
		if err != nil {
			return err
		}
		return episode.Write(answers)
	default:
		err = &inputError{fmt.Sprintf("there is no command %.40q", command)}
	}
	if err == nil {
		_, err = io.WriteString(answers, "\n")
	}
	return err
}
