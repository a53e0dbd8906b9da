package format

import "slices"

const unmatched = -1

// matching pairs the vertices of a graph, by Edmonds's blossom algorithm. It prefers
// neighbours with near indices, so a repair disturbs the pairs nearby.
type matching struct {
	edge func(a, b int) bool
	mate []int

	// The search for one augmenting path: a tree whose odd cycles are shrunk to their base.
	parent, base []int
	queue        []int
	queued       []bool
}

func newMatching(vertices int, edge func(a, b int) bool) *matching {
	return &matching{
		edge: edge, mate: slices.Repeat([]int{unmatched}, vertices),
		parent: make([]int, vertices), base: make([]int, vertices), queued: make([]bool, vertices),
	}
}

func (m *matching) join(a, b int) { m.mate[a], m.mate[b] = b, a }

// maximise pairs as many vertices as can be. One that has a mate is never left without.
func (m *matching) maximise() {
	for root := range m.mate {
		if m.mate[root] != unmatched {
			continue
		}
		for end := m.findPath(root); end != unmatched; {
			next := m.mate[m.parent[end]]
			m.join(end, m.parent[end])
			end = next
		}
	}
}

// findPath returns the far end of an augmenting path from the root, or unmatched.
func (m *matching) findPath(root int) int {
	for v := range m.mate {
		m.parent[v], m.base[v], m.queued[v] = unmatched, v, false
	}
	m.queue = m.queue[:0]
	m.enqueue(root)
	for head := 0; head < len(m.queue); head++ {
		v := m.queue[head]
		for distance := 1; distance < len(m.mate); distance++ {
			for _, w := range [...]int{v + distance, v - distance} {
				if w >= 0 && w < len(m.mate) && m.grow(v, w) {
					return w
				}
			}
		}
	}
	return unmatched
}

func (m *matching) enqueue(v int) {
	if !m.queued[v] {
		m.queued[v], m.queue = true, append(m.queue, v)
	}
}

// grow follows the edge from v to w, if there is one, and reports whether it ends a path.
func (m *matching) grow(v, w int) bool {
	switch {
	case m.base[v] == m.base[w] || m.mate[v] == w || !m.edge(v, w):
	case m.queued[w]:
		m.shrink(v, w)
	case m.parent[w] == unmatched:
		m.parent[w] = v
		if m.mate[w] == unmatched {
			return true
		}
		m.enqueue(m.mate[w])
	}
	return false
}

// shrink merges the odd cycle that the edge from v to w closes.
func (m *matching) shrink(v, w int) {
	base := m.commonBase(v, w)
	inCycle := make([]bool, len(m.mate))
	for _, ends := range [...][2]int{{v, w}, {w, v}} {
		for at, from := ends[0], ends[1]; m.base[at] != base; at = m.parent[from] {
			inCycle[m.base[at]], inCycle[m.base[m.mate[at]]] = true, true
			m.parent[at], from = from, m.mate[at]
		}
	}
	for u := range m.mate {
		if inCycle[m.base[u]] {
			m.base[u] = base
			m.enqueue(u)
		}
	}
}

// commonBase returns where the paths from v and w to the root meet.
func (m *matching) commonBase(v, w int) int {
	onPath := make([]bool, len(m.mate))
	for v = m.base[v]; m.mate[v] != unmatched; v = m.base[m.parent[m.mate[v]]] {
		onPath[v] = true
	}
	for w = m.base[w]; w != v && !onPath[w]; {
		w = m.base[m.parent[m.mate[w]]]
	}
	return w
}
