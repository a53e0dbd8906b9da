package leaderboard_test

import "testing"

func TestTheOldestOfTooManyFormsIsForgotten(t *testing.T) {
	path := tempPath(t)
	l := open(t, path)
	check(l.RecordForm(t.Context(), []byte("first")))
	check(l.RecordForm(t.Context(), []byte("second")))
	// This stands for all the forms between, since each would be a commit.
	query(path, `INSERT INTO sent_forms (id, hash) VALUES (100000, x'00')`)
	check(l.RecordForm(t.Context(), []byte("last")))
	for form, want := range map[string]bool{"first": false, "second": true, "last": true} {
		if got := must(l.FormSent(t.Context(), []byte(form))); got != want {
			t.Errorf("the %s form is remembered: %v", form, got)
		}
	}
}
