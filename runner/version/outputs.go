package version

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A command line does not say which files a program writes, so these rules go by what
// files and flags are called. A file that gives no sign is taken to be read: a false
// change names its file and is soon put right, while a missed one is never seen.
const (
	readingWords = "in input load read init"
	writingWords = "out output log logs err error errors stderr stdout trace dump save write record " +
		"state stats cache tmp temp result results standings matches replay replays history report pid lock"
	inputNames = "weights params parameters model net book config settings"

	byproductExtensions = ".log .tmp .pid .lock .pyc .swp .bak .replay .db .sqlite .sqlite3"
	sqliteHeader        = "SQLite format 3\x00"
)

var (
	nameWord      = regexp.MustCompile(`[A-Z]?[a-z]+|[A-Z]+`)
	placeSuffix   = regexp.MustCompile(`(file|dir|path)$`)
	byproductTail = regexp.MustCompile(`(-wal|-shm|-journal|-lock|~|\.log\.\d+)$`)
	exportName    = regexp.MustCompile(`^(results|standings|matches|match|replay)([^a-z].*)?\.(csv|json|jsonl|md|txt)$`)
)

// says reports whether a name such as --log-file or errLog.txt has one of the listed words.
func says(name, list string) bool {
	return slices.ContainsFunc(nameWord.FindAllString(name, -1), func(word string) bool {
		return listed(list, placeSuffix.ReplaceAllString(strings.ToLower(word), ""))
	})
}

// writingFlag says whether a flag's value is a file to write.
func writingFlag(flag string) bool {
	return flag == "-o" || says(flag, writingWords) && !says(flag, readingWords+" no")
}

// writtenName says whether a data file or folder, given after a flag or none, is named as outputs are.
func writtenName(flag, path string) bool {
	name := filepath.Base(path)
	return says(name, writingWords+" debug") && !says(name, inputNames) && !says(flag, readingWords+" "+inputNames)
}

// isByproduct says whether a file is a log, a database, a lock or one of botarena's exports.
func isByproduct(path string) bool {
	name := strings.ToLower(filepath.Base(path))
	if listed(byproductExtensions, filepath.Ext(name)) || byproductTail.MatchString(name) || exportName.MatchString(name) {
		return true
	}
	return head(path, len(sqliteHeader)) == sqliteHeader
}

// isCompiled says whether a build could have written a file.
func isCompiled(path string) bool { return listed(".class .jar .exe .dll .wasm", filepath.Ext(path)) }
