package task_test

import (
	"fmt"
	"testing"

	"github.com/adk/adk/pkg/spec"
)

const operationsPerTask = 32

// fill starts some tasks, each of which pays under fresh keys.
func fill(c call, tasks int) {
	for i := range tasks {
		c.do(spec.Command{Action: "start", Skill: "plain"})
		for j := range operationsPerTask {
			id := fmt.Sprint("operation-", i*operationsPerTask+j+1)
			c.do(pay(c.Foreground(), id))
			c.do(approve(id))
			c.Begin(id)
			c.ToolSucceeded(id, "paid")
		}
	}
}

// BenchmarkOperations reports the time of one operation, which must not grow with the call.
func BenchmarkOperations(b *testing.B) {
	program := shop(b)
	for _, tasks := range []int{4, 16, 64} {
		b.Run(fmt.Sprint(tasks*operationsPerTask), func(b *testing.B) {
			for b.Loop() {
				fill(call{b, program.New()}, tasks)
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*tasks*operationsPerTask), "ns/operation")
		})
	}
}
