package process

// fileLimit returns how many handles Windows allows a process.
func fileLimit() int { return 1 << 24 }
