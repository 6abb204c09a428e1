package jsondoc_test

import (
	"encoding/json"
	"strings"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"pgregory.net/rapid"

	"github.com/adk/adk/internal/seeded"
	"github.com/adk/adk/pkg/jsondoc"
)

var keys = []string{"a", "b", "c", "a/b", "~", "é<"}

// drawText writes a random value, with random white space wherever JSON allows it.
func drawText(t *rapid.T, depth int) string {
	space := func() string {
		return rapid.SampledFrom([]string{"", "", " ", "\n", "\n  ", "\r\n\t", "\n\n    "}).Draw(t, "space")
	}
	kind := rapid.IntRange(0, 2).Draw(t, "kind")
	if depth == 0 || kind == 2 {
		return rapid.SampledFrom([]string{`0`, `1`, `2.5`, `true`, `null`, `"x"`, `"\",:]"`}).Draw(t, "scalar")
	}
	var parts []string
	for _, key := range rapid.SliceOfDistinct(rapid.SampledFrom(keys), rapid.ID).Draw(t, "keys") {
		part := space() + drawText(t, depth-1) + space()
		if kind == 0 {
			part = space() + jsondoc.Compact(key) + space() + ":" + part
		}
		parts = append(parts, part)
	}
	return "{["[kind:kind+1] + strings.Join(parts, ",") + space() + "}]"[kind:kind+1]
}

func drawNode(t *rapid.T, n *jsondoc.Node) *jsondoc.Node {
	for len(n.Children) > 0 && rapid.IntRange(0, 2).Draw(t, "stop") < 2 {
		n = rapid.SampledFrom(n.Children).Draw(t, "child")
	}
	return n
}

// drawOp draws an operation below /doc, which keeps clear of the library's trouble with the root.
func drawOp(t *rapid.T, doc *jsondoc.Document) jsondoc.Op {
	pointer := func() string {
		n := drawNode(t, doc.Root.Member("doc"))
		if n.Parent != doc.Root && rapid.Bool().Draw(t, "exists") {
			return n.Pointer()
		}
		if n.Kind == jsondoc.Array {
			return n.Pointer() + rapid.SampledFrom([]string{"/-", "/0", "/1", "/3"}).Draw(t, "index")
		}
		return jsondoc.JoinPointer(n.Pointer(), rapid.SampledFrom(keys).Draw(t, "key"))
	}
	return jsondoc.Op{
		Op:   rapid.SampledFrom([]string{"add", "move", "copy", "remove", "replace"}).Draw(t, "op"),
		Path: pointer(), From: pointer(), Value: json.RawMessage(drawText(t, 2)),
	}
}

func libraryApply(doc *jsondoc.Document, op jsondoc.Op) ([]byte, error) {
	text, _ := json.Marshal([]jsondoc.Op{op})
	patch, err := jsonpatch.DecodePatch(text)
	if err != nil {
		return nil, err
	}
	return patch.Apply([]byte(doc.Text))
}

func TestApplyAgreesWithTheLibrary(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		start := document(t, `{"doc":`+drawText(t, 3)+`}`)
		doc, applied := start, []jsondoc.Op{}
		for range 20 {
			op := drawOp(t, doc)
			next, err := doc.Apply([]jsondoc.Op{op})
			if op.Op == "move" && strings.HasPrefix(op.Path, op.From+"/") {
				continue // forbidden, but the library allows it within an array
			}
			want, wantErr := libraryApply(doc, op)
			if (err == nil) != (wantErr == nil) {
				t.Fatalf("%+v on %s: got %v, the library %v", op, doc.Text, err, wantErr)
			}
			if err != nil {
				continue
			}
			if !jsondoc.Equal(next.Root.Value(), document(t, string(want)).Root.Value()) {
				t.Fatalf("%+v on %s: got %s, the library %s", op, doc.Text, next.Text, want)
			}
			doc, applied = next, append(applied, op)
		}
		atOnce, err := start.Apply(append(applied, jsondoc.Op{Op: "test", Value: doc.Root.Value()}))
		if err != nil || !jsondoc.Equal(atOnce.Root.Value(), doc.Root.Value()) {
			t.Fatalf("one patch of all the operations gave another result: %v", err)
		}
	})
}

func TestReplaceTouchesNoOtherByte(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		doc := document(t, " "+drawText(t, 4)+"\n")
		target := drawNode(t, doc.Root)
		start, end := target.Span()
		got, err := doc.Apply([]jsondoc.Op{jsondoc.Replace(target.Pointer(), "new")})
		if want := doc.Text[:start] + `"new"` + doc.Text[end:]; err != nil || got.Text != want {
			t.Fatalf("did not get %q: %v", want, err)
		}
	})
}

func TestRemoveUndoesAdd(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		doc := document(t, drawText(t, 4))
		parent := drawNode(t, doc.Root)
		if len(parent.Children) == 0 {
			return
		}
		path := jsondoc.JoinPointer(parent.Pointer(), len(parent.Children))
		grown, err := patched(t, doc.Text, add(path, drawText(t, 2)))
		if err != nil {
			t.Fatal(err)
		}
		if got, err := patched(t, grown, remove(path)); err != nil || got != doc.Text {
			t.Fatalf("got %q, want %q: %v", got, doc.Text, err)
		}
	})
}

func TestDiffLeadsToItsTarget(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		checkDiff(t, document(t, drawText(t, 3)), document(t, drawText(t, 3)))
		list := rapid.SliceOfN(rapid.SampledFrom([]string{"1", "2", "3", "4", "5", "[1]", "[1,2]"}), 0, 200)
		checkDiff(t, document(t, batch(list.Draw(t, "from")...)), document(t, batch(list.Draw(t, "to")...)))
	})
}
