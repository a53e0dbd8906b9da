package starters

// language has a folder of its name, which holds its library and the template of a strategy.
type language struct {
	name, strategy string
	// commands returns how to build and run a bot on a system, named as in GOOS. A build gives
	// the same bytes each time, or an unchanged bot would get a new version.
	commands func(system string) (build, run string)
	// limits are further lines of the config's [limits].
	limits string
}

var languages = []language{
	{name: "python", strategy: "bot.py", commands: everywhere("", "python3 bot.py")},
	{name: "go", strategy: "bot.go", commands: compiled(
		"go build -trimpath -buildvcs=false -o bot .",
		"go build -trimpath -buildvcs=false -o bot.exe .")},
	{name: "js", strategy: "bot.mjs", commands: everywhere("", "node bot.mjs")},
	{name: "c", strategy: "bot.c", commands: compiled(
		"cc -O2 -o bot bot.c -lm",
		"gcc -O2 -o bot.exe bot.c -Wl,--no-insert-timestamp")},
	{name: "cpp", strategy: "bot.cpp", commands: compiled(
		"c++ -std=c++17 -O2 -o bot bot.cpp",
		"g++ -std=c++17 -O2 -o bot.exe bot.cpp -Wl,--no-insert-timestamp")},
	{name: "rust", strategy: "bot.rs", commands: compiled(
		"rustc --edition 2021 -O -o bot bot.rs",
		"rustc --edition 2021 -O -o bot.exe bot.rs -Clink-arg=/Brepro -Clink-arg=/DEBUG:NONE")},
	{
		name: "java", strategy: "Bot.java", limits: "first_move = \"1s\" # Java loads its classes then\n",
		commands: everywhere("javac -encoding UTF-8 -d classes Bot.java", "java -XX:+UseSerialGC -XX:-UsePerfData -cp classes Bot"),
	},
}

func everywhere(build, run string) func(string) (string, string) {
	return func(string) (string, string) { return build, run }
}

func compiled(build, buildOnWindows string) func(string) (string, string) {
	return func(system string) (string, string) {
		if system == "windows" {
			return buildOnWindows, "./bot.exe"
		}
		return build, "./bot"
	}
}

// Languages returns the names of the languages.
func Languages() (names []string) {
	for _, l := range languages {
		names = append(names, l.name)
	}
	return names
}
