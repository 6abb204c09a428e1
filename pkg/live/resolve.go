package live

import (
	"maps"
	"math"
	"time"

	"github.com/adk/adk/pkg/engine"
	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/spec"
)

// resolved is a resolver's result, for as long as its ttl_secs.
type resolved struct {
	value   any
	expires time.Time
}

// resolve runs the resolvers that are due and have not been tried, and reports whether one filled its slot.
func (f *flow) resolve(tried map[*spec.Resolve]bool) (filled bool) {
	for again := true; again; {
		again = false
		for _, due := range f.machine.Resolutions() {
			// One whose arguments are not yet enough for its tool waits for a later turn.
			if t := f.agent.tools[due.Tool()]; tried[due.Resolve] || t == nil || t.accepts.Validate(due.Arguments) != nil {
				continue
			}
			tried[due.Resolve] = true
			if value := f.resolveOne(due); value != nil {
				f.apply("resolver", f.machine.Set(map[string]any{due.Slot: value}))
				filled, again = true, true
				break // what is due has changed
			}
		}
	}
	return filled
}

func (f *flow) resolveOne(due engine.Resolution) any {
	now, key := time.Now(), jsondoc.Compact([]any{due.Tool(), due.Arguments})
	maps.DeleteFunc(f.resolved, func(_ string, r resolved) bool { return !now.Before(r.expires) })
	if cached, ok := f.resolved[key]; ok {
		return cached.value
	}
	value, err := f.callUnasked(due.Tool(), due.Arguments)
	if err != nil {
		f.warn("resolving '%s' with '%s': %v", due.Slot, due.Tool(), err)
		return nil
	}
	if due.TTLSecs != nil {
		f.resolved[key] = resolved{value, now.Add(time.Duration(min(*due.TTLSecs, math.MaxInt32)) * time.Second)}
	}
	return value
}
