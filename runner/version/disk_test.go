package version

import (
	"strings"
	"testing"
)

func TestASearchIsBounded(t *testing.T) {
	w := walk{seen: map[string]bool{}, entries: maxEntries - 1}
	if err := w.visit("."); err == nil || !strings.Contains(err.Error(), "more than 100000 files") {
		t.Errorf("got %v", err)
	}
}
