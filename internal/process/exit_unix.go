//go:build unix

package process

// exitReason is empty, since signals and not exit statuses tell of a crash here.
func exitReason(int) string { return "" }
