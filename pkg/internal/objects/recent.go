package objects

import (
	"context"
	"io/fs"
	"strconv"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

// Recent keeps the objects that were used last, in memory. Get and Put behave as a Store's.
type Recent struct {
	mu      sync.Mutex
	objects *simplelru.LRU[string, kept]
	writes  int
	room    int // in bytes
}

type kept struct {
	data     []byte
	revision Revision
}

// NewRecent returns a store that forgets its stalest object when it has more than count, or they take more than bytes.
func NewRecent(count, bytes int) *Recent {
	r := &Recent{room: bytes}
	r.objects, _ = simplelru.NewLRU(max(count, 1), func(_ string, object kept) { r.room += len(object.data) })
	return r
}

// Get reads an object, which the caller must not modify.
func (r *Recent) Get(_ context.Context, key string) ([]byte, Revision, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	object, found := r.objects.Get(key)
	if !found {
		return nil, Absent, fs.ErrNotExist
	}
	return object.data, object.revision, nil
}

// Put keeps data itself, unless another write came first.
func (r *Recent) Put(_ context.Context, key string, data []byte, old Revision) (Info, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if object, found := r.objects.Peek(key); found && object.revision != old {
		return Info{}, ErrChanged
	}
	r.writes++
	revision := Revision(strconv.Itoa(r.writes))
	r.objects.Remove(key)
	for r.room -= len(data); r.room < 0 && r.objects.Len() > 0; {
		r.objects.RemoveOldest()
	}
	r.objects.Add(key, kept{data, revision})
	return Info{Revision: revision}, nil
}

// Close does nothing.
func (r *Recent) Close() error { return nil }
