package main

import "github.com/spf13/cobra"

func rateCommands() []*cobra.Command { return nil }
