package version

import (
	"path/filepath"
	"strings"
)

// language is a family of source files that use one another. Each field is a list of
// words between spaces.
type language struct {
	// interpreters run files as they are. builders compile, and may write programs as they do.
	interpreters, builders string
	// files are extensions, and the names of build files. Lock files are left out, as
	// a build may write them.
	files string
}

var (
	python = &language{
		interpreters: "python pypy py uv poetry pipenv pdm",
		files:        ".py .pyw .pyx .pxd pyproject.toml requirements.txt",
	}
	golang = &language{builders: "go tinygo", files: ".go go.mod go.work"}
	shell  = &language{interpreters: "sh bash dash zsh ksh", files: ".sh .bash .zsh"}
	// anyLanguage is for tools that may build or run anything.
	anyLanguage = &language{builders: "make gmake cmake ninja meson just bazel", files: "Makefile makefile GNUmakefile .mk justfile"}
	// bytecode is what java runs. It is not among the languages, since builds write it.
	bytecode = &language{interpreters: "java", files: ".class .jar"}

	languages = []*language{
		python, golang, shell, anyLanguage,
		{interpreters: "node nodejs deno bun tsx ts-node", builders: "npm npx pnpm yarn tsc", files: ".js .mjs .cjs .jsx .ts .mts .cts .tsx package.json tsconfig.json deno.json"},
		{builders: "cargo rustc", files: ".rs Cargo.toml"},
		{builders: "cc c++ gcc g++ clang clang++ tcc", files: ".c .h .cc .cpp .cxx .hh .hpp .hxx .inc .inl CMakeLists.txt meson.build"},
		{interpreters: "kotlin scala groovy clojure clj", builders: "javac kotlinc scalac mvn gradle sbt lein", files: ".java .kt .kts .scala .groovy .clj .gradle .sbt pom.xml deps.edn"},
		{builders: "dotnet", files: ".cs .fs .fsx .csproj .fsproj"},
		{interpreters: "ruby bundle", files: ".rb Gemfile"},
		{interpreters: "perl swipl", files: ".pl .pm"},
		{interpreters: "php", files: ".php composer.json"},
		{interpreters: "lua luajit", files: ".lua"},
		{interpreters: "julia", files: ".jl Project.toml"},
		{interpreters: "Rscript", files: ".r .R"},
		{interpreters: "runghc runhaskell", builders: "ghc cabal stack", files: ".hs .lhs .cabal package.yaml"},
		{interpreters: "ocaml", builders: "dune", files: ".ml .mli dune dune-project"},
		{interpreters: "elixir escript", builders: "mix", files: ".ex .exs .erl .hrl"},
		{interpreters: "racket guile sbcl", files: ".rkt .scm .lisp"},
		{interpreters: "awk gawk", files: ".awk"},
		{interpreters: "pwsh powershell", files: ".ps1 .bat .cmd"},
		{builders: "zig", files: ".zig .zon"},
		{builders: "swift swiftc", files: ".swift"},
		{builders: "nim nimble", files: ".nim .nimble"},
		{builders: "dart", files: ".dart pubspec.yaml"},
	}
)

func listed(list, word string) bool {
	return word != "" && !strings.Contains(word, " ") && strings.Contains(" "+list+" ", " "+word+" ")
}

// toolLanguage returns the language of a program such as python3.12, or nil.
func toolLanguage(program string) (_ *language, builds bool) {
	name := strings.TrimRight(strings.TrimSuffix(filepath.Base(program), ".exe"), "0123456789.-")
	if listed(bytecode.interpreters, name) {
		return bytecode, false
	}
	for _, l := range languages {
		if builds = listed(l.builders, name); builds || listed(l.interpreters, name) {
			return l, builds
		}
	}
	return nil, false
}

// fileLanguage returns the language of a source or build file, or nil.
func fileLanguage(path string) *language {
	for _, l := range languages {
		if l.names(path) {
			return l
		}
	}
	return nil
}

func (l *language) names(path string) bool {
	return l.namesBuildFile(path) || listed(l.files, filepath.Ext(path))
}

func (l *language) namesBuildFile(path string) bool { return listed(l.files, filepath.Base(path)) }

// owns says whether a file that lies beside a bot in this language may be part of it.
func (l *language) owns(path string) bool {
	if strings.HasSuffix(path, "_test.go") {
		return false
	}
	if l == anyLanguage {
		return fileLanguage(path) != nil
	}
	return l.names(path)
}
