package main

import (
	"bytes"
	_ "embed"
	"fmt"
	"os"
	"strconv"
	"strings"
)

//go:embed training.py
var trainingScript string

// training times the Python package beside two simulators. All figures are millions of agent steps a second.
func (b *bench) training() (figures []figure, err error) {
	if b.peers.python == "" {
		return []figure{{"the Python package, which needs -python", missing}}, nil
	}
	puffer, err := b.askSimulator(b.peers.pufferLoop)
	if err != nil {
		return nil, err
	}
	hisss, err := b.askSimulator(b.peers.hisssLoop)
	if err != nil {
		return nil, err
	}
	script := b.command(b.dir, b.peers.python, "-c", trainingScript, fmt.Sprint(float64(b.size(500))/1000))
	script.Env, script.Stderr = append(os.Environ(), "BOTARENA="+b.botarena), os.Stderr
	output, err := script.Output()
	if err != nil {
		return nil, err
	}
	ours := map[string]float64{}
	for line := range strings.Lines(string(output)) {
		label, value, _ := strings.Cut(strings.TrimSpace(line), "\t")
		if ours[label], err = strconv.ParseFloat(value, 64); err != nil {
			return nil, err
		}
		figures = append(figures, figure{label + ", M steps/s", ours[label]})
	}
	return append(figures,
		figure{"PufferLib's snake, M steps/s", puffer},
		figure{"hisss with planes, M steps/s", hisss},
		figure{"window / PufferLib", ratio(ours["window"], puffer)},
		figure{"planes / hisss", ratio(ours["planes, battlesnake"], hisss)},
		figure{"two threads / one", ratio(ours["window, two threads"], ours["window"])},
		figure{"two threads / one, copy=False", ratio(ours["window, copy=False, two threads"], ours["window, copy=False"])},
	), nil
}

// askSimulator runs a program that prints a peer's agent steps a second.
func (b *bench) askSimulator(program string) (float64, error) {
	steps, err := b.askPeer(program)
	return ratio(steps, 1e6), err
}

// askPeer runs a program that prints one figure, if it was given.
func (b *bench) askPeer(program string, args ...string) (float64, error) {
	if program == "" {
		return missing, nil
	}
	output, err := b.command(b.dir, program, args...).Output()
	if err != nil {
		return 0, fmt.Errorf("%s: %w", program, err)
	}
	return strconv.ParseFloat(string(bytes.TrimSpace(output)), 64)
}
