//go:build !linux

package main

import "os"

func peakMB(*os.ProcessState) float64 { return missing }
