package live_test

import (
	"fmt"
	"os"
	"runtime"
	"testing"

	"github.com/adk/adk/internal/livetest"
	"github.com/adk/adk/pkg/live"
)

// BenchmarkLongCall reports the live heap after 1,000 and after 10,000 turns, each with a tool
// call, an extraction, a reply and a journal entry.
func BenchmarkLongCall(b *testing.B) {
	server := livetest.Start(b, livetest.Script{Lax: true, NoHandles: true, Reply: func(s *livetest.Session, heard string) {
		s.Call("quote_repair", `{"problem":"flat tyre"}`)
		s.Say("You said " + heard)
	}})
	agent := open(b, string(must(os.ReadFile("../../examples/bike-shop.json"))), live.Options{Getenv: server.Getenv})
	journal := must(os.OpenFile(os.DevNull, os.O_WRONLY, 0))
	defer journal.Close()
	for b.Loop() {
		inputs, turns := make(chan live.Input), 0
		go func() {
			defer close(inputs)
			for i := range 10_000 {
				inputs <- live.Input{User: fmt.Sprint("This is turn ", i)}
			}
		}()
		must(0, agent.Run(b.Context(), inputs, live.CallOptions{Journal: journal, OnEvent: func(event live.Event) {
			if event.Type != live.EventUser {
				return
			}
			if turns++; turns == 1000 || turns == 10_000 {
				var stats runtime.MemStats
				runtime.GC()
				runtime.ReadMemStats(&stats)
				b.ReportMetric(float64(stats.HeapAlloc+stats.StackInuse)/1024, fmt.Sprint("KiB-at-", turns))
			}
		}}))
	}
}
