package live

import (
	"bytes"
	"context"
	"sync"
	"testing"

	"github.com/adk/adk/internal/livetest"
	"github.com/adk/adk/pkg/check"
	"github.com/adk/adk/pkg/internal/objects"
)

// slowStore lets a test act while a commit's intent is being written.
type slowStore struct {
	snapshotStore
	meanwhile func()
}

func (s slowStore) Put(ctx context.Context, key string, data []byte, old objects.Revision) (objects.Info, error) {
	if bytes.Contains(data, []byte(`"commits"`)) {
		s.meanwhile()
	}
	return s.snapshotStore.Put(ctx, key, data, old)
}

func TestCallerCutsInWhileTheIntentIsSaved(t *testing.T) {
	const spec = `{"greeting":"Hi.","tools":[{"name":"book"}],"flow":{"steps":[{"id":"a","done":{"called_ok":"book"}}],"constraints":[{"once":"book"}]}}`
	for frame, refusals := range map[string]int{
		`{"toolCallCancellation":{"ids":["a"]}}`:                    0,
		`{"serverContent":{"inputTranscription":{"text":"Wait!"}}}`: 1,
	} {
		saving, heard, seen := make(chan struct{}), make(chan struct{}), map[EventType]int{}
		server := livetest.Start(t, livetest.Script{Reply: func(s *livetest.Session, _ string) {
			s.Ask("a", "book", "{}")
			<-saving
			s.Send(frame)
			s.Send(`{"usageMetadata":{"totalTokenCount":1}}`)
			for range refusals {
				s.Response()
			}
		}})
		agent, err := Open(t.Context(), check.Text([]byte(spec)).Program, Options{Getenv: server.Getenv})
		if err != nil {
			t.Fatal(err)
		}
		sessions := &Sessions{store: slowStore{objects.NewRecent(1, 1<<20), sync.OnceFunc(func() {
			close(saving)
			<-heard
		})}}
		inputs := make(chan Input)
		close(inputs)
		err = agent.Run(t.Context(), inputs, CallOptions{Session: &Session{id: "s", sessions: sessions}, OnEvent: func(event Event) {
			if seen[event.Type]++; event.Type == EventUsage {
				close(heard)
			} else if event.Unsettled != nil {
				t.Errorf("after %s, %v is unsettled", frame, event.Unsettled)
			}
		}})
		if err != nil || seen[EventToolResult] != 0 || seen[EventToolRefused] != refusals {
			t.Errorf("after %s, the events are %v: %v", frame, seen, err)
		}
	}
}
