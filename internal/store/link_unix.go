//go:build unix

package store

import "os"

func link(root *os.Root, target, name string) error { return root.Symlink(target, name) }
