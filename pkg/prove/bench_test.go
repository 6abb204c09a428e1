package prove

import (
	"os"
	"testing"

	"github.com/adk/adk/internal/corpus"
)

func BenchmarkPharmacy(b *testing.B) {
	text, err := os.ReadFile(corpus.Path(b, "conversation/pharmacy.json"))
	if err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		b.ReportMetric(float64(proveText(b, string(text), Options{}).States), "states")
	}
}
