package jsondoc

import (
	"slices"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// Finding moves and the most similar elements takes quadratic time. Past these
// amounts of work a patch is still right, but may be longer than it need be.
const (
	moveBudget       = 1 << 26
	similarityBudget = 1 << 10
)

const unmatched = -1

// An alignment says what became of each element of an array.
type alignment struct {
	// origin is, for each new index, the old one. kept is the reverse.
	origin []int
	kept   []bool
	// moved holds the old indices of elements that may have changed places.
	moved map[int]bool
}

func (a *alignment) match(from, to int) { a.origin[to], a.kept[from] = from, true }

func (d *differ) arrays(path string, from, to []*Node) {
	a := d.align(from, to)
	for i := len(from) - 1; i >= 0; i-- {
		if !a.kept[i] {
			d.emit(Remove(JoinPointer(path, i)))
		}
	}
	d.reorder(path, a)
	for j, i := range a.origin {
		if i == unmatched {
			d.emit(Add(JoinPointer(path, j), d.raw(to[j])))
		} else if d.id(from[i]) != d.id(to[j]) {
			d.diff(JoinPointer(path, j), from[i], to[j])
		}
	}
}

func (d *differ) align(from, to []*Node) *alignment {
	before, after := d.idsOf(from), d.idsOf(to)
	a := &alignment{origin: slices.Repeat([]int{unmatched}, len(to)), kept: make([]bool, len(from)), moved: map[int]bool{}}
	hunks := lcs.DiffRunes(before, after)
	i, j := 0, 0
	for _, hunk := range append(hunks, lcs.Diff{Start: len(from)}) {
		for ; i < hunk.Start; i, j = i+1, j+1 {
			a.match(i, j)
		}
		i, j = hunk.End, hunk.ReplEnd
	}
	a.matchMoved(before, after)
	for _, hunk := range hunks {
		d.matchEdited(a, hunk, from, to)
	}
	return a
}

func (d *differ) idsOf(nodes []*Node) []rune {
	ids := make([]rune, len(nodes))
	for i, n := range nodes {
		ids[i] = d.id(n)
	}
	return ids
}

// matchMoved pairs equal elements that are not in the common subsequence.
func (a *alignment) matchMoved(before, after []rune) {
	left := map[rune][]int{}
	for i, id := range before {
		if !a.kept[i] {
			left[id] = append(left[id], i)
		}
	}
	for j, id := range after {
		if a.origin[j] == unmatched && len(left[id]) > 0 && len(a.moved)*len(before) < moveBudget {
			a.match(left[id][0], j)
			a.moved[left[id][0]], left[id] = true, left[id][1:]
		}
	}
}

// matchEdited pairs, in order, what remains on the two sides of a hunk. Where
// one side is longer, its least similar elements go without a partner.
func (d *differ) matchEdited(a *alignment, hunk lcs.Diff, from, to []*Node) {
	var old, added []int
	for i := hunk.Start; i < hunk.End; i++ {
		if !a.kept[i] {
			old = append(old, i)
		}
	}
	for j := hunk.ReplStart; j < hunk.ReplEnd; j++ {
		if a.origin[j] == unmatched {
			added = append(added, j)
		}
	}
	for len(old) > 0 && len(added) > 0 {
		if surplus := len(old) - len(added); surplus > 0 && surplus*len(added) <= similarityBudget {
			old = old[d.mostSimilar(to[added[0]], from, old[:surplus+1]):]
		} else if surplus < 0 && -surplus*len(old) <= similarityBudget {
			added = added[d.mostSimilar(from[old[0]], to, added[:1-surplus]):]
		}
		a.match(old[0], added[0])
		old, added = old[1:], added[1:]
	}
}

// mostSimilar returns the position in candidates of the element that shares the most parts with n.
func (d *differ) mostSimilar(n *Node, elements []*Node, candidates []int) (best int) {
	parts := map[string]bool{}
	for _, child := range n.Children {
		parts[d.part(child)] = true
	}
	most := 0
	for position, index := range candidates {
		shared := 0
		for _, child := range elements[index].Children {
			if parts[d.part(child)] {
				shared++
			}
		}
		if shared > most {
			best, most = position, shared
		}
	}
	return best
}

// reorder puts each moved element behind the one that precedes it in the end.
func (d *differ) reorder(path string, a *alignment) {
	wanted := slices.DeleteFunc(slices.Clone(a.origin), func(i int) bool { return i == unmatched })
	current := slices.Sorted(slices.Values(wanted))
	for position, element := range wanted {
		if !a.moved[element] {
			continue
		}
		from, to := slices.Index(current, element), 0
		current = slices.Delete(current, from, from+1)
		if position > 0 {
			to = slices.Index(current, wanted[position-1]) + 1
		}
		current = slices.Insert(current, to, element)
		if from != to {
			d.emit(Move(JoinPointer(path, from), JoinPointer(path, to)))
		}
	}
}
