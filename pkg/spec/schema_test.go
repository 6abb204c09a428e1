package spec_test

import (
	"flag"
	"os"
	"slices"
	"testing"

	"github.com/xeipuuv/gojsonschema"

	"github.com/adk/adk/internal/corpus"
	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/spec"
)

var update = flag.Bool("update", false, "rewrite docs/agent.schema.json and docs/fields.md")

func TestCommittedSchemaIsCurrent(t *testing.T) {
	const path = "../../docs/agent.schema.json"
	if *update {
		if err := os.WriteFile(path, spec.Schema(), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if committed, err := os.ReadFile(path); err != nil || string(committed) != string(spec.Schema()) {
		t.Errorf("%s is out of date (%v); run: go test ./pkg/spec -update", path, err)
	}
}

func compiledSchema(t *testing.T) *gojsonschema.Schema {
	t.Helper()
	loader := gojsonschema.NewSchemaLoader()
	loader.Validate = true // against the library's own copy of the draft 7 metaschema
	compiled, err := loader.Compile(gojsonschema.NewBytesLoader(spec.Schema()))
	if err != nil {
		t.Fatal(err)
	}
	return compiled
}

func TestSchemaAcceptsTheCorpus(t *testing.T) {
	compiled := compiledSchema(t)
	for _, pattern := range []string{"conversation/*.json", "flow/*.json", "skills/*.json", "standalone/*.spec.json"} {
		for _, path := range corpus.Glob(t, pattern) {
			text, _ := os.ReadFile(path)
			if result, err := compiled.Validate(gojsonschema.NewBytesLoader(text)); err != nil || !result.Valid() {
				t.Errorf("%s: %v %v", path, err, result)
			}
		}
	}
}

func TestSchemaAgreesWithLoad(t *testing.T) {
	compiled := compiledSchema(t)
	for _, text := range []string{
		`{"$schema":"s","greeting":null,"flow":null,"runtime":{"steering":null,"persistence":{"memory":null}}}`,
		`{"greting":"hi"}`, `{"tools":null}`, `{"modality":"video"}`, `{"tools":[{}]}`, `{"runtime":{"thinking_budget":-1}}`,
		`{"steps":[{"id":"a","$comment":"c","after":["b",{"step":"c","when":"always"}],"done":{"eq":["k",null]}}]}`,
		`{"steps":[{"id":"a","done":{"eq":["k"]}}]}`, `{"steps":[{"id":"a","done":{"not":null}}]}`,
		`{"steps":[{"id":"a","done":{"is_true":"a","is_set":"b"}}]}`, `{"steps":[],"constraints":[{"before":["a"]}]}`,
		`{"name":"c","stages":[{"id":"a","instruction":"i"}],"policies":[{"kind":"redact","keys":[]}]}`,
		`{"name":"c","stages":[],"policies":[{"kind":"redact","tool":"t"}]}`, `{"stages":[]}`,
	} {
		doc, err := jsondoc.Parse([]byte(text))
		if err != nil {
			t.Fatal(err)
		}
		_, faults := spec.Load(doc)
		if result, err := compiled.Validate(gojsonschema.NewStringLoader(text)); err != nil || result.Valid() != (len(faults) == 0) {
			t.Errorf("%s: the schema says %v %v, Load %v", text, err, result, faults)
		}
	}
}

func TestSchemaDescribesEveryField(t *testing.T) {
	doc, err := jsondoc.Parse(spec.Schema())
	if err != nil {
		t.Fatal(err)
	}
	for nodes := []*jsondoc.Node{doc.Root}; len(nodes) > 0; nodes = slices.Concat(nodes[1:], nodes[0].Children) {
		if node := nodes[0]; node.Parent != nil && node.Parent.Key == "properties" && node.Member("description").Text == "" {
			t.Error(node.Pointer(), "has no description")
		}
	}
	for pointer, want := range map[string]string{
		"/definitions/Stage/properties/allow/x-ref": "tool", "/definitions/Repair/properties/escalate_after/default": "4",
	} {
		if got := doc.Root.Find(pointer); got == nil || got.Text != want {
			t.Errorf("%s is not %s", pointer, want)
		}
	}
}
