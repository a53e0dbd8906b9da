package monitor

import "os"

// tmpfsUse has nothing to measure, since only Linux gives a bot a scratch folder.
func tmpfsUse(*os.File) (size int64, full bool) { return 0, false }
