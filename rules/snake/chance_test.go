package snake

import (
	"maps"
	"math"
	"slices"
	"testing"

	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/grid"
)

// wantEven checks that exactly the given cells were drawn, each about equally often.
func wantEven(t *testing.T, what string, counts map[grid.Point]int, cells ...grid.Point) {
	t.Helper()
	total := 0
	for count := range maps.Values(counts) {
		total += count
	}
	mean := float64(total) / float64(len(cells))
	for _, p := range cells {
		if math.Abs(float64(counts[p])-mean) > 4*math.Sqrt(mean) {
			t.Errorf("%s: %v came %d times, not about %.0f", what, p, counts[p], mean)
		}
	}
	if len(counts) != len(cells) {
		t.Errorf("%s: drew %v, not only %v", what, counts, cells)
	}
}

func crossed(xs, ys []int32, skip ...grid.Point) (points []grid.Point) {
	for _, x := range xs {
		for _, y := range ys {
			if p := (grid.Point{X: x, Y: y}); !slices.Contains(skip, p) {
				points = append(points, p)
			}
		}
	}
	return points
}

func openings(t *testing.T, variant *rules.Variant) (views []*View) {
	for seed := range uint64(2000) {
		views = append(views, look(t, variant.New(seed, rules.FirstSeats(variant.Players))))
	}
	return views
}

func TestOfficialStarts(t *testing.T) {
	ring, quadrants := []int32{1, 5, 9}, []int32{1, 4, 6, 9}
	for _, c := range []struct {
		name                       string
		width, height, seats, food int
		spots                      []grid.Point
	}{
		{"ring", 11, 11, 5, 6, crossed(ring, ring, grid.Point{X: 5, Y: 5})},
		{"even ring", 8, 8, 4, 5, crossed([]int32{1, 3, 6}, []int32{6, 4, 1}, grid.Point{X: 3, Y: 4})},
		{"small ring", 7, 7, 5, 1, crossed([]int32{1, 3, 5}, []int32{1, 3, 5}, grid.Point{X: 3, Y: 3})},
		{"quadrants", 11, 11, 9, 10, crossed(quadrants, quadrants)},
		{"loose", 5, 6, 2, 2, append(
			crossed([]int32{0, 2, 4}, []int32{1, 3, 5}, grid.Point{X: 2, Y: 3}),
			crossed([]int32{1, 3}, []int32{0, 2, 4})...)},
	} {
		first, last := map[grid.Point]int{}, map[grid.Point]int{}
		for _, view := range openings(t, configure(t, "battlesnake", c.seats, options{"width": c.width, "height": c.height})) {
			first[view.Snakes[0].Body[0]]++
			last[view.Snakes[c.seats-1].Body[2]]++
			if len(view.Food) != c.food {
				t.Fatalf("%s: %d food, not %d", c.name, len(view.Food), c.food)
			}
		}
		wantEven(t, c.name+", first seat", first, c.spots...)
		wantEven(t, c.name+", last seat", last, c.spots...)
	}
}

func TestOfficialStartingFood(t *testing.T) {
	corner, side := grid.Point{X: 1, Y: 1}, grid.Point{X: 5, Y: 9}
	beside := map[grid.Point]map[grid.Point]int{corner: {}, side: {}}
	for _, view := range openings(t, configure(t, "battlesnake", 1, nil)) {
		if counts, watched := beside[view.Snakes[0].Body[0]]; watched {
			counts[view.Food[0]]++
		}
		wantEqual(t, "the last food", view.Food[1:], []grid.Point{{X: 5, Y: 5}})
	}
	wantEven(t, "beside a corner", beside[corner], grid.Point{X: 0, Y: 2}, grid.Point{X: 2, Y: 0})
	wantEven(t, "beside a side", beside[side], grid.Point{X: 4, Y: 10}, grid.Point{X: 6, Y: 10})
	for _, without := range []options{{"map": empty}, {"ruleset": constrictor}} {
		wantEqual(t, "food", look(t, configure(t, "battlesnake", 1, without).New(1, 1)).Food, nil)
	}
}

func TestFoodSpawnChanceIsOnePointShort(t *testing.T) {
	const ticks = 100_000
	for chance, want := range map[int]float64{0: 0, 1: 0, 15: 0.14, 100: 0.99} {
		s := drawnState(Config{Ruleset: standard, FoodSpawnChance: &chance}, []string{"aaA.."})
		env, spawned := rules.Env{Rand: *rules.NewRand(1)}, 0
		for range ticks {
			s.spawnFood(&env)
			spawned += len(s.food)
			s.clearFood()
		}
		if got := float64(spawned) / ticks; math.Abs(got-want) > 0.004 {
			t.Errorf("chance %d spawned food on %.3f of ticks, not %.2f", chance, got, want)
		}
	}
}

func TestCellsAreDrawnEvenly(t *testing.T) {
	rand := rules.NewRand(1)
	// So few cells fit on the larger board that the draw comes to a scan.
	for _, side := range []int32{5, 40} {
		s := newState(&Config{Ruleset: classic, Width: side, Height: side}, 1)
		counts := map[grid.Point]int{}
		for range 2000 {
			p, _ := s.drawCell(rand, func(p grid.Point) bool { return p.X < 2 && p.Y < 2 })
			counts[p]++
		}
		wantEven(t, "cells", counts, crossed([]int32{0, 1}, []int32{0, 1})...)
	}
}

func TestRoyaleShrinksFromEverySideUntilNothingIsSafe(t *testing.T) {
	const side, every = 5, 3
	middles := []grid.Point{{X: 0, Y: 2}, {X: 4, Y: 2}, {X: 2, Y: 0}, {X: 2, Y: 4}}
	firstLost := map[grid.Point]int{}
	env := rules.Env{Rand: *rules.NewRand(1)}
	for range 1000 {
		s := newState(&Config{Ruleset: standard, Map: new(royale), ShrinkEvery: new(every), Width: side, Height: side}, 1)
		for range 2 * side * every {
			before := slices.Clone(s.hazards)
			s.Step(nil, &env)
			if due := s.tick%every == 0 && len(before) < side*side; due != (len(s.hazards) > len(before)) {
				t.Fatalf("tick %d went from %d hazards to %d", s.tick, len(before), len(s.hazards))
			}
			for _, p := range middles {
				if s.tick == every && slices.Contains(s.hazards, p) {
					firstLost[p]++
				}
			}
		}
		if len(s.hazards) != side*side {
			t.Fatalf("%d cells ended as hazards", len(s.hazards))
		}
	}
	wantEven(t, "the first side lost", firstLost, middles...)
}
