//go:build !linux

package main

import (
	"os"
	"time"
)

func finalCPU(*os.Process) time.Duration { return 0 }
func cpuSoFar(int) time.Duration         { return 0 }
func peakMB(*os.ProcessState) float64    { return missing }
func peakSoFarMB(int) float64            { return missing }
func forgetPeak()                        {}
