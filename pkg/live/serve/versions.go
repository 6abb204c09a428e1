package serve

import (
	"context"
	"sync"

	"github.com/adk/adk/pkg/live"
)

// Source supplies one served agent.
type Source struct {
	// Version names what a new call should run. It is asked for each, so a moved label applies at once.
	// It may be nil for an agent that never changes.
	Version func(ctx context.Context) (string, error)
	// Open prepares a version that Version has returned, here or on another replica.
	Open func(ctx context.Context, version string) (*live.Agent, error)
}

// versions keeps each version of an agent open while it is the newest, or a call runs on it.
type versions struct {
	source Source

	mu     sync.Mutex
	open   map[string]*version
	newest *version
}

type version struct {
	name  string
	load  func() error
	agent *live.Agent
	users int
}

func newVersions(source Source) *versions {
	return &versions{source: source, open: map[string]*version{}}
}

// current returns the version for a new call. If that cannot be found or opened, the one that
// was current before serves, and stale says why: a store's outage should not be the agent's.
func (v *versions) current(ctx context.Context) (held *version, stale, err error) {
	name := ""
	if v.source.Version != nil {
		name, err = v.source.Version(ctx)
	}
	if err == nil {
		held, err = v.acquire(ctx, name)
	}
	v.mu.Lock()
	previous := v.newest
	if err != nil {
		defer v.mu.Unlock()
		if previous == nil {
			return nil, nil, err
		}
		previous.users++
		return previous, err, nil
	}
	v.newest = held
	held.users++
	v.mu.Unlock()
	v.release(previous)
	return held, nil, nil
}

// acquire opens a version, once however many calls want it at the same time.
func (v *versions) acquire(ctx context.Context, name string) (*version, error) {
	v.mu.Lock()
	held := v.open[name]
	if held == nil {
		held = &version{name: name}
		held.load = sync.OnceValue(func() (err error) {
			held.agent, err = v.source.Open(context.WithoutCancel(ctx), name)
			return err
		})
		v.open[name] = held
	}
	held.users++
	v.mu.Unlock()
	if err := held.load(); err != nil {
		v.release(held)
		return nil, err
	}
	return held, nil
}

// release gives up a version, which may be nil.
func (v *versions) release(held *version) {
	if held == nil {
		return
	}
	v.mu.Lock()
	held.users--
	unused := held.users == 0
	if unused {
		delete(v.open, held.name)
	}
	v.mu.Unlock()
	if unused && held.agent != nil {
		held.agent.Close()
	}
}

func (v *versions) close() {
	v.mu.Lock()
	newest := v.newest
	v.newest = nil
	v.mu.Unlock()
	v.release(newest)
}
