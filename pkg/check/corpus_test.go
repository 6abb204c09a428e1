package check_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/adk/adk/internal/corpus"
	"github.com/adk/adk/internal/seeded"
	"github.com/adk/adk/pkg/check"
	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/spec"
)

func read(t testing.TB, path string) *jsondoc.Document {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return parse(t, string(text))
}

func wholeSpecs(t testing.TB) []string {
	return slices.Concat(corpus.Glob(t, "conversation/*.json"), corpus.Glob(t, "flow/*.json"), corpus.Glob(t, "skills/*.json"))
}

func TestCorpusIsClean(t *testing.T) {
	for _, path := range wholeSpecs(t) {
		if report := check.Document(read(t, path)); len(report.Diagnostics) > 0 {
			t.Errorf("%s: %v", path, report.Diagnostics)
		}
	}
	// A bare conversation has nowhere to declare its tools and writers.
	bare := read(t, corpus.Path(t, "standalone", "booking.spec.json"))
	if err := check.Document(bare).Err(); err != nil {
		t.Error(err)
	}
	if got := summaries(check.Document(repair(t, bare, false))); !slices.Equal(got, want{"W unguided_step /conversation/stages/1/id"}) {
		t.Errorf("after its fixes: %q", got)
	}
}

// slips drops, doubles and swaps the letter at i.
func slips(word string, i int) []string {
	return []string{word[:i] + word[i+1:], word[:i+1] + word[i:], word[:i] + word[i+1:i+2] + word[i:i+1] + word[i+2:]}
}

func TestOneWordSlipsAreRestored(t *testing.T) {
	doc := read(t, corpus.Path(t, "conversation", "trattoria.json"))
	for _, pointer := range []string{
		"/greeting", "/conversation/stages/1/allow/0", "/conversation/stages/2/allow/0", "/conversation/overlays/0/stages/0/allow/0",
		"/conversation/stages/2/commit/when/is_true", "/conversation/overlays/0/trigger/is_true",
	} {
		node := doc.Root.Find(pointer)
		start, _ := node.Span()
		word := node.Text
		if pointer == "/greeting" {
			start, word = node.KeyStart(), node.Key
		}
		for i := range len(word) - 1 {
			for _, slip := range slips(word, i) {
				broken := parse(t, doc.Text[:start+1]+slip+doc.Text[start+1+len(word):])
				if repair(t, broken, false).Text != doc.Text {
					t.Errorf("%s is not restored: %q", slip, summaries(check.Document(broken)))
				}
			}
		}
	}
}

func nodesOf(node *jsondoc.Node) []*jsondoc.Node {
	var nodes []*jsondoc.Node
	for _, child := range node.Children {
		nodes = append(append(nodes, child), nodesOf(child)...)
	}
	return nodes
}

func TestFixesOfDamagedSpecsApplyAndEnd(t *testing.T) {
	var docs []*jsondoc.Document
	for _, path := range append(wholeSpecs(t), corpus.Path(t, "standalone", "booking.spec.json")) {
		if doc := read(t, path); len(doc.Text) < 20_000 {
			docs = append(docs, doc)
		}
	}
	seeded.Check(t, func(r *rapid.T) {
		doc := rapid.SampledFrom(docs).Draw(r, "spec")
		for range rapid.IntRange(1, 4).Draw(r, "faults") {
			nodes := nodesOf(doc.Root)
			node, other := rapid.SampledFrom(nodes).Draw(r, "node"), rapid.SampledFrom(nodes).Draw(r, "other")
			at := node.Pointer()
			damage := []jsondoc.Op{
				jsondoc.Remove(at), jsondoc.Move(at, at+"s"), jsondoc.Replace(at, node.Text+"s"),
				jsondoc.Replace(at, other.Value()), jsondoc.Add(at, node.Value()),
			}
			if damaged, err := doc.Apply([]jsondoc.Op{rapid.SampledFrom(damage).Draw(r, "damage")}); err == nil && len(damaged.Root.Children) > 0 {
				doc = damaged
			}
		}
		report := check.Document(doc)
		for _, d := range report.Diagnostics {
			if d.Fix == nil {
				continue
			}
			// A field that gets its name back is read at last, and may hold errors of its own.
			if after := check.Document(apply(t, doc, d)); report.Valid && !after.Valid && d.Rule != spec.RuleUnknownField {
				r.Fatalf("the fix of %v made a valid spec invalid: %v", d, after.Err())
			}
		}
		repair(t, doc, true)
	})
}

// manyFaults has n tools, and n steps that each misspell a tool and a key.
func manyFaults(n int) string {
	var tools, steps []string
	for i := range n {
		tools = append(tools, fmt.Sprintf(`{"name":"tool_%d_x","set_state":{"key_%[1]d_x":true}}`, i))
		steps = append(steps, fmt.Sprintf(`{"id":"s%d","posture":"","allow":["tool_%[1]d_x","tool_%[1]d_y"],"done":{"is_true":"key_%[1]d_y"}}`, i))
	}
	return fmt.Sprintf(`{"tools":[%s],"flow":{"steps":[%s]}}`, strings.Join(tools, ","), strings.Join(steps, ","))
}

func TestEveryFaultOfAHugeSpecIsReportedAndTheFirstAreFixed(t *testing.T) {
	const n = 5000
	diagnostics := check.Text([]byte(manyFaults(n))).Diagnostics
	if len(diagnostics) != 2*n || diagnostics[0].Fix == nil || diagnostics[n].Fix != nil {
		t.Errorf("%d diagnostics, the first %v", len(diagnostics), diagnostics[0])
	}
}

func FuzzText(f *testing.F) {
	f.Add(manyFaults(2))
	f.Add(quotes(talk("", `{'id':'a','collect':['x'],'commit':{'tool':'t','when':{'is_true':'y'}},'ground':'{z}','next':[{'to':'b','when':'always'}]}`, "")))
	f.Add(quotes(skill(`'inputs':{'a':{}},'extract':[{'name':'e','instruction':'','schema':{},'promote':[{'field':'f'}]}]`)))
	f.Fuzz(func(t *testing.T, text string) {
		if doc, err := jsondoc.Parse([]byte(text)); err == nil && len(text) < 2000 {
			repair(t, doc, true)
		}
	})
}

func BenchmarkDocument(b *testing.B) {
	doc := read(b, corpus.Path(b, "conversation", "trattoria.json"))
	b.ReportAllocs()
	for b.Loop() {
		check.Document(doc)
	}
}
