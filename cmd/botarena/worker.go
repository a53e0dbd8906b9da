package main

import "github.com/spf13/cobra"

func workerCommands() []*cobra.Command { return nil }
