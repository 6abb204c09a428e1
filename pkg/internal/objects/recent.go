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
}

type kept struct {
	data     []byte
	revision Revision
}

// NewRecent returns a store that forgets its stalest object when it has more than capacity.
func NewRecent(capacity int) *Recent {
	objects, _ := simplelru.NewLRU[string, kept](max(capacity, 1), nil)
	return &Recent{objects: objects}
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
	r.objects.Add(key, kept{data, revision})
	return Info{Revision: revision}, nil
}

// Close does nothing.
func (r *Recent) Close() error { return nil }
