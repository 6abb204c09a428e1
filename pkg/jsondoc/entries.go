package jsondoc

import (
	"iter"
	"slices"
)

// An entryList is kept in chunks, so that an edit at the front of a long array does not shift it all.
type entryList struct {
	chunks [][]*entry
	length int
}

const chunkSize = 1024

// locate finds an index, or the end of the list, counting from the nearer end.
func (l *entryList) locate(index int) (chunk, offset int) {
	if index < l.length/2 {
		for index >= len(l.chunks[chunk]) {
			index -= len(l.chunks[chunk])
			chunk++
		}
		return chunk, index
	}
	chunk = len(l.chunks) - 1
	start := l.length - len(l.chunks[chunk])
	for start > index {
		chunk--
		start -= len(l.chunks[chunk])
	}
	return chunk, index - start
}

func (l *entryList) at(index int) *entry {
	chunk, offset := l.locate(index)
	return l.chunks[chunk][offset]
}

func (l *entryList) insert(index int, e *entry) {
	if l.chunks == nil {
		l.chunks = [][]*entry{nil}
	}
	chunk, offset := l.locate(index)
	grown := slices.Insert(l.chunks[chunk], offset, e)
	l.chunks[chunk] = grown
	l.length++
	if len(grown) == 2*chunkSize {
		l.chunks = slices.Replace(l.chunks, chunk, chunk+1, grown[:chunkSize:chunkSize], grown[chunkSize:])
	}
}

func (l *entryList) delete(index int) {
	chunk, offset := l.locate(index)
	l.chunks[chunk] = slices.Delete(l.chunks[chunk], offset, offset+1)
	l.length--
}

// all yields the entries that have not been removed.
func (l *entryList) all() iter.Seq[*entry] {
	return func(yield func(*entry) bool) {
		for _, chunk := range l.chunks {
			for _, e := range chunk {
				if e.value != nil && !yield(e) {
					return
				}
			}
		}
	}
}

func (l *entryList) first() *entry {
	for e := range l.all() {
		return e
	}
	return nil
}
