package version_test

import (
	"fmt"
	"strings"

	"github.com/botarena/botarena/runner/version"
)

func ExampleManifest_Changes() {
	old := version.Manifest{Command: []string{"python3", "bot.py"}, Files: map[string]string{"bot.py": "1f"}}
	now := version.Manifest{Command: []string{"python3", "bot.py"}, Files: map[string]string{"bot.py": "2e", "search.py": "3d"}}
	fmt.Println(now.Hash() == old.Hash())
	fmt.Println(strings.Join(now.Changes(old), ", "))
	// Output:
	// false
	// bot.py changed, search.py was added
}
