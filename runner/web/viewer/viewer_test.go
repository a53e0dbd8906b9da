package viewer

import (
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"golang.org/x/sync/semaphore"
)

func TestOnlyTwoReplaysArePreparedAtOnceAndSlowReadersHoldNobodyUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var begun atomic.Int32
		prepared, read := make(chan struct{}), make(chan struct{})
		defer close(read)
		defer close(prepared)
		serve := (&viewer{preparing: semaphore.NewWeighted(maxPreparing)}).throttled(func(w http.ResponseWriter, _ *http.Request) {
			begun.Add(1)
			<-prepared
			_, _ = w.Write([]byte("replay"))
			<-read
		})
		for range 4 {
			go serve(httptest.NewRecorder(), httptest.NewRequest(http.MethodGet, "/", nil))
		}
		for _, want := range []int32{2, 3, 4} {
			if synctest.Wait(); begun.Load() != want {
				t.Fatalf("%d have begun, want %d", begun.Load(), want)
			}
			prepared <- struct{}{}
		}
	})
}
