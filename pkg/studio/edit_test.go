package studio_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/adk/adk/internal/corpus"
	"github.com/adk/adk/pkg/jsondoc"
)

const (
	flow = `{"flow": {"steps": [{"id": "a", "done": "always"}, {"id": "b", "after": ["a"], "gate": {"done": "a"}}, {"id": "c", "after": [{"step": "a", "when": "always"}, "b"]}],
		"constraints": [{"before": ["a", "c"]}, {"require": ["a", "c"]}]}}`
	skills = `{"skills": [
		{"name": "one", "version": "1", "flow": {"steps": [{"id": "a"}, {"id": "b", "after": ["a"]}]}},
		{"name": "two", "version": "1", "flow": {"steps": [{"id": "a"}, {"id": "c", "after": ["a"]}]}}],
		"tests": [{"name": "t", "skill": "one", "script": [{"expect": {"done": ["b"]}}]}]}`
	stages = "/conversation/stages"
)

func connect(kind, from, to string) object {
	return object{"action": "connect", "kind": kind, "from": from, "to": to}
}

func rename(path, name string) object { return object{"action": "rename", "path": path, "name": name} }

func TestEdits(t *testing.T) {
	type wants = map[string]string
	for name, c := range map[string]struct {
		text string
		edit object
		want wants
	}{
		"a first stage":      {`{}`, object{"action": "add"}, wants{"/conversation": `{"name": "main", "stages": [{"id": "stage_1"}]}`}},
		"a step, bare":       {`{"steps": [{"id": "step_1"}]}`, object{"action": "add"}, wants{"/steps/1": `{"id": "step_2"}`}},
		"a step, in a skill": {skills, object{"action": "add", "path": "/skills/1/tools"}, wants{"/skills/1/flow/steps/2/id": `"step_1"`}},
		"a digression":       {bikeShop(), object{"action": "add", "kind": "digression"}, wants{"/conversation/overlays/0/stages": `[{"id": "stage_1"}]`}},
		"wrap":               {`{"steps": []}`, object{"action": "wrap"}, wants{"": `{"flow": {"steps": []}}`}},

		"a transition waits for the slots": {bikeShop(), connect("transition", "details", "booked"), wants{stages + "/0/next": `[{"to": "booked", "when": {"captured": ["problem", "day"]}}]`}},
		"a transition waits for done":      {bikeShop(), connect("transition", "quote", "booked"), wants{stages + "/1/next/0/when": `{"called_ok": "quote_repair"}`}},
		"a dependency":                     {bikeShop(), connect("dependency", "quote", "booked"), wants{stages + "/3/after": `["confirm", "quote"]`}},
		"an escalation":                    {bikeShop(), connect("escalation", "details", "booked"), wants{stages + "/0/repair": `{"escalate_after": 3, "escalate_to": "booked"}`}},
		"a transition of steps":            {flow, connect("transition", "b", "c"), wants{"/flow/steps/2/after/2": `{"step": "b", "when": "always"}`}},

		"a step goes with its edges, but a gate stays": {flow, object{"action": "remove", "nodes": []string{"a"}}, wants{
			"/flow": `{"steps": [{"id": "b", "after": [], "gate": {"done": "a"}}, {"id": "c", "after": ["b"]}], "constraints": [{"require": ["c"]}]}`}},
		"an edge": {flow, object{"action": "remove", "edges": []string{"/flow/steps/2/after/0"}}, wants{"/flow/steps/2/after": `["b"]`}},

		"a step's name": {flow, rename("/flow/steps/0/id", "z"), wants{"": strings.ReplaceAll(flow, `"a"`, `"z"`)}},
		"a tool's name": {bikeShop(), rename("/tools/1/name", "book"), wants{"": strings.ReplaceAll(bikeShop(), "book_repair", "book")}},
		"a name in one skill of two": {skills, rename("/skills/1/flow/steps/0/id", "z"), wants{
			"/skills/0/flow/steps/1/after": `["a"]`, "/skills/1/flow/steps/1/after": `["z"]`}},
		"a skill's name in the spec's test": {skills, rename("/skills/0/flow/steps/1/id", "z"), wants{"/tests/0/script/0/expect/done": `["z"]`}},
	} {
		t.Run(name, func(t *testing.T) {
			edited := parse(t, post(t, plain, "edit", object{"text": c.text, "edit": c.edit}, 200).Member("text").Text)
			for pointer, want := range c.want {
				expect(t, edited, pointer, want)
			}
		})
	}
}

func TestRefusedEdits(t *testing.T) {
	for want, c := range map[string]struct {
		text string
		edit object
	}{
		"there is no edit":           {flow, object{"action": "paint"}},
		"must load first":            {`{"name": 1}`, object{"action": "add"}},
		"select one first":           {skills, object{"action": "add"}},
		"only a conversation":        {flow, object{"action": "add", "kind": "digression"}},
		"the graph has no 'z'":       {flow, connect("dependency", "a", "z")},
		"already has that edge":      {flow, connect("dependency", "a", "b")},
		"no edge of the kind":        {flow, connect("escalation", "a", "b")},
		"two stages of one flow":     {skills, connect("dependency", "one/a", "two/a")},
		"comes from":                 {bikeShop(), connect("dependency", "quote", "safety_handoff")},
		"already a stage named 'b'":  {flow, rename("/flow/steps/0/id", "b")},
		"/flow/steps declares no na": {flow, rename("/flow/steps", "b")},
	} {
		if got := post(t, plain, "edit", object{"text": c.text, "edit": c.edit}, 422).Member("error").Text; !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

// written leaves out the edges into first stages, which come and go with the others.
func written(list *jsondoc.Node) []*jsondoc.Node {
	return slices.DeleteFunc(slices.Clone(list.Children), func(item *jsondoc.Node) bool { return item.Member("kind").Text == "entry" })
}

// Whatever a real spec has, removing one of its stages or edges removes that and leaves it loading.
func TestRemovalsFromTheCorpus(t *testing.T) {
	for _, path := range corpus.Glob(t, "*/*.json") {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		graph := post(t, plain, "analyze", object{"text": string(text)}, 200).Member("graph")
		if graph == nil {
			continue
		}
		for list, key := range map[string]string{"nodes": "id", "edges": "path"} {
			items := written(graph.Member(list))
			for _, item := range items {
				edit := object{"text": string(text), "edit": object{"action": "remove", list: []string{item.Member(key).Text}}}
				answer := parse(t, serve(plain, "POST", "http://localhost/studio/api/edit", marshal(edit)).Body.String())
				if refusal := answer.Member("error"); refusal != nil && strings.Contains(refusal.Text, "comes from") {
					continue
				}
				left := post(t, plain, "analyze", object{"text": answer.Member("text").Text}, 200).Find("/graph/" + list)
				if left == nil || len(written(left)) >= len(items) {
					t.Errorf("%s: removing %s failed", path, item.Member(key).Text)
				}
			}
		}
	}
}
