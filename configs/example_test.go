package configs_test

import (
	"fmt"
	"maps"
	"slices"

	"github.com/botarena/botarena/configs"
	"github.com/botarena/botarena/rules/builtin"
)

func ExampleFiles() {
	files, _ := configs.Files("google2010", builtin.Games())
	fmt.Println(slices.Sorted(maps.Keys(files)))
	// Output:
	// [google2010.toml maps/switchback.txt]
}
