package config

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"time"
)

// section reads typed values from one TOML table. A value that is absent or wrong reads
// as zero. The keys that are asked for are the ones that the table knows.
type section struct {
	report *report
	path   string
	values map[string]any
	known  []string
}

func (t *section) get(key string) any {
	t.known = append(t.known, key)
	return t.values[key]
}

// rest returns the values that have not been asked for.
func (t *section) rest() map[string]any {
	rest := maps.Clone(t.values)
	for _, key := range t.known {
		delete(rest, key)
	}
	return rest
}

// finish reports the keys that have not been asked for.
func (t *section) finish() {
	for _, key := range slices.Sorted(maps.Keys(t.rest())) {
		t.report.addUnknown(t.path, key, t.known)
	}
}

func (t *section) addf(key, format string, args ...any) {
	t.report.addf(child(t.path, key), format, args...)
}

// typed returns the value of a key, if it is there and is a T.
func typed[T any](t *section, key, want string) (T, bool) {
	value := t.get(key)
	result, ok := value.(T)
	if !ok && value != nil {
		t.addf(key, "wrong type: %s; write %s", describe(value), want)
	}
	return result, ok
}

func describe(value any) string {
	switch value := value.(type) {
	case string:
		return fmt.Sprintf("the text %.40q", value)
	case int64:
		return fmt.Sprintf("the number %d", value)
	case float64:
		return fmt.Sprintf("the decimal number %v", value)
	case bool:
		return strconv.FormatBool(value)
	case map[string]any:
		return "a table"
	case []any:
		return "a list"
	}
	return "a date or time"
}

func (t *section) text(key string) string {
	text, ok := typed[string](t, key, "text in quotes")
	if ok && text == "" {
		t.addf(key, "it is empty; give a value, or remove the key")
	}
	return text
}

func (t *section) flag(key string) bool {
	flag, _ := typed[bool](t, key, "true or false, with no quotes")
	return flag
}

const wholeNumber = "a whole number, with no quotes"

// count reads a number that must be positive, since a zero would pass for the default.
func (t *section) count(key, want string) int {
	count, ok := typed[int64](t, key, want)
	switch {
	case ok && count < 1:
		t.addf(key, "%d is too few; use 1 or more, or remove the key", count)
	case count > math.MaxInt32:
		t.addf(key, "%d is too many; use a smaller number", count)
	default:
		return int(count)
	}
	return 0
}

func (t *section) duration(key string) time.Duration {
	value := t.get(key)
	if value == nil {
		return 0
	}
	text := fmt.Sprint(value)
	if number, err := strconv.ParseFloat(text, 64); err == nil && number > 0 {
		t.addf(key, `%s has no unit; write "%[1]sms" or "%[1]ss", with the quotes`, text)
		return 0
	}
	duration, err := time.ParseDuration(text)
	if err != nil {
		t.addf(key, `%s is not a duration; write a number and a unit, such as "100ms", "1.5s" or "2m"`, describe(value))
		return 0
	}
	t.report.add(child(t.path, key), checkDuration(duration))
	return duration
}

// texts reads a list of text. It is nil only if the key is absent or wrong.
func (t *section) texts(key, want string) []string {
	list, ok := typed[[]any](t, key, want)
	if !ok {
		return nil
	}
	texts := make([]string, len(list))
	for i, value := range list {
		texts[i], ok = value.(string)
		if !ok {
			t.addf(key, "item %d is %s; write each item as text in quotes", i+1, describe(value))
			return nil
		}
	}
	return texts
}

func (t *section) table(key string) *section {
	values, _ := typed[map[string]any](t, key, "one table, with ["+key+"] on a line above its keys")
	return &section{report: t.report, path: child(t.path, key), values: values}
}

func (t *section) tables(key string) []*section {
	want := "[[" + key + "]], with two brackets, above each " + key
	list, _ := typed[[]any](t, key, want)
	tables := make([]*section, len(list))
	for i, value := range list {
		values, ok := value.(map[string]any)
		if !ok {
			t.addf(key, "wrong type: the list holds %s; write %s", describe(value), want)
			return nil
		}
		tables[i] = &section{report: t.report, path: element(child(t.path, key), i), values: values}
	}
	return tables
}
