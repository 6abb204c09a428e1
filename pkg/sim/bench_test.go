package sim_test

import (
	"testing"

	"github.com/adk/adk/internal/corpus"
	"github.com/adk/adk/pkg/sim"
)

// BenchmarkScripts is the work of adk-sim --scripts, without its input and output.
func BenchmarkScripts(b *testing.B) {
	doc := parseFile(b, corpus.Path(b, "conversation", "trattoria.json"))
	suite := sim.Load(doc)
	b.ReportAllocs()
	for b.Loop() {
		for _, script := range doc.Root.Member("scenarios").Children {
			c := sim.Read(parse(b, doc.Source(script)))
			if !suite.Run(c).Passed || suite.Warnings(c) != nil {
				b.Fatal(c.Name)
			}
		}
	}
}
