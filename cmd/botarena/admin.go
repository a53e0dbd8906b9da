package main

import "github.com/spf13/cobra"

func adminCommands() []*cobra.Command { return nil }
