package nonblock_test

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"testing"
	"time"

	"github.com/botarena/botarena/internal/nonblock"
)

// Each request may find the reader parked, yielding or between reads.
func TestRepliesComeWholeAndInOrderHoweverTheyAreExpected(t *testing.T) {
	out, in, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer out.Close()
	replies, lines := nonblock.NewReplies(out), make(chan string)
	go func() {
		defer close(lines)
		scanner := bufio.NewScanner(replies)
		for scanner.Scan() {
			lines <- scanner.Text()
		}
		if err := scanner.Err(); err != nil {
			t.Error(err)
		}
	}()
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 5000 {
		for range random.IntN(3) {
			replies.Expect()
		}
		switch random.IntN(100) {
		case 0:
			replies.ExpectNothing()
		case 1:
			time.Sleep(time.Millisecond)
		}
		fmt.Fprint(in, i)
		fmt.Fprintln(in)
		if got := <-lines; got != fmt.Sprint(i) {
			t.Fatalf("reply %d is %q", i, got)
		}
	}
	replies.Expect()
	_ = in.Close()
	if got, more := <-lines; more {
		t.Fatalf("got %q after the end", got)
	}
	if _, err := replies.Read(make([]byte, 1)); !errors.Is(err, io.EOF) {
		t.Errorf("the end is %v", err)
	}
}
