package studio_test

import (
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/adk/adk/examples"
	"github.com/adk/adk/pkg/bundle"
	"github.com/adk/adk/pkg/check"
	"github.com/adk/adk/pkg/spec"
	"github.com/adk/adk/pkg/studio"
)

func TestPages(t *testing.T) {
	for path, want := range map[string]string{
		"/studio": "<title>adk Studio", "/flows": "<title>adk Studio", "/studio/": "<title>adk Studio",
		"/studio/assets/studio.js": "/studio/api/", "/api/flows/schema": string(spec.Schema()), "/studio/api/workspace": `"bike-shop"`,
	} {
		response := serve(plain, "GET", "http://localhost:25125"+path, "")
		if response.Code != 200 || !strings.Contains(response.Body.String(), want) {
			t.Errorf("%s: status %d: %.100s", path, response.Code, response.Body)
		}
		if policy := response.Header().Get("Content-Security-Policy"); !strings.HasPrefix(policy, "default-src 'self';") {
			t.Errorf("%s has the policy %q", path, policy)
		}
	}
}

func TestOnlyItsOwnPagesAreAnswered(t *testing.T) {
	for _, c := range []struct {
		host, origin string
		status       int
	}{
		{"localhost:25125", "", 200},
		{"127.0.0.1:25125", "http://127.0.0.1:25125", 200},
		{"[::1]:5173", "http://[::1]:5173", 200},
		{"studio.example", "", 403},
		{"localhost.example:25125", "http://localhost.example:25125", 403},
		{"localhost:25125", "https://studio.example", 403},
		{"localhost:25125", "http://localhost:3000", 403},
		{"localhost:25125", "null", 403},
	} {
		for _, route := range []string{"GET /studio", "GET /studio/assets/studio.js", "GET /studio/api/workspace", "POST /studio/api/analyze"} {
			method, path, _ := strings.Cut(route, " ")
			request, response := httptest.NewRequest(method, path, strings.NewReader("{}")), httptest.NewRecorder()
			request.Host = c.host
			request.Header.Set("Origin", c.origin)
			if plain.ServeHTTP(response, request); response.Code != c.status {
				t.Errorf("%s, Host %s, Origin %q: status %d, want %d", route, c.host, c.origin, response.Code, c.status)
			}
		}
	}
}

func TestBadRequests(t *testing.T) {
	expect(t, post(t, plain, "analyze", object{"text": strings.Repeat(" ", 8<<20)}, 413), "/error", `"a request may hold at most 8 MiB"`)
	post(t, plain, "analyze", object{"text": 1}, 400)
	post(t, plain, "trace", object{"text": bikeShop(), "case": 99}, 422)
	for _, name := range []string{"example", "save", "versions", "push"} {
		post(t, plain, name, object{"text": bikeShop()}, 404)
	}
	for _, name := range []string{"patch", "edit", "answer", "conversation", "test", "trace", "prove", "project", "zip"} {
		post(t, plain, name, object{"text": "{"}, 422)
	}
}

func TestAnalysisIsThatOfCheck(t *testing.T) {
	for _, text := range []string{bikeShop(), strings.Replace(bikeShop(), `"commit"`, `"comit"`, 1), `{"name": 1}`, `{"a": 1,}`, ""} {
		expect(t, post(t, plain, "analyze", object{"text": text}, 200), "/check", marshal(check.Text([]byte(text))))
	}
	found := post(t, plain, "analyze", object{"text": bikeShop()}, 200)
	expect(t, found, "/names//tool", `["book_repair", "quote_repair"]`)
	expect(t, found, "/names//stage", `["booked", "confirm", "details", "front_desk", "quote"]`)
	expect(t, post(t, plain, "analyze", object{"text": `{"steps": []}`}, 200), "/definition", `"Flow"`)
}

func TestReplay(t *testing.T) {
	tested := post(t, plain, "test", object{"text": bikeShop()}, 200)
	expect(t, tested, "/results/0", `{"kind": "test", "name": "books once, after a yes", "passed": true, "failures": []}`)
	if tested.Find("/coverage/total") == nil {
		t.Error("there is no coverage")
	}
	expect(t, post(t, plain, "test", object{"text": `{"name": 1}`}, 200), "/results/0/passed", "false")
	expect(t, post(t, plain, "trace", object{"text": bikeShop(), "case": 0, "name": "books once, after a yes"}, 200), "/snapshots/1/active", `["quote"]`)
	script := object{"name": "s", "steps": []string{"turn", "turn", "turn"}}
	expect(t, post(t, plain, "trace", object{"text": bikeShop(), "script": script}, 200), "/snapshots/3/done", `["details", "front_desk"]`)
}

func TestAScriptIsFoundByItsNameAfterAnEdit(t *testing.T) {
	withSkills, _ := examples.Get("restaurant")
	for _, text := range []string{bikeShop(), string(withSkills)} {
		for _, result := range post(t, plain, "test", object{"text": text}, 200).Member("results").Children {
			name := result.Member("name").Text
			expect(t, post(t, plain, "trace", object{"text": text, "case": 0, "name": name}, 200), "/result/name", marshal(name))
		}
	}
	post(t, plain, "trace", object{"text": bikeShop(), "case": 0, "name": "deleted"}, 422)
	const twins = `{"flow": {"steps": [{"id": "a", "terminal": true}]}, "tests": [{"name": "t", "script": [{"user": "x"}]}, {"name": "t", "script": [{"set": {"x": 1}}]}]}`
	expect(t, post(t, plain, "trace", object{"text": twins, "case": 1, "name": "t"}, 200), "/snapshots/1/state/x", "1")
}

func TestImportOpensAnEnvelope(t *testing.T) {
	const envelope = `{"spec": { "name":  "a" }, "decisions": {"voice": "Puck"}}`
	expect(t, post(t, plain, "import", object{"text": envelope}, 200), "", `{"text": "{ \"name\":  \"a\" }", "decisions": {"voice": "Puck"}}`)
	post(t, plain, "import", object{"text": `{"spec": {}, "decisions": 1}`}, 422)
	for _, text := range []string{bikeShop(), `{"spec": 1}`, "[]", "{", ""} {
		expect(t, post(t, plain, "import", object{"text": text}, 200), "", marshal(object{"text": text}))
	}
}

func TestATraceShowsGuardsShutAndOpen(t *testing.T) {
	const text = `{"tools": [{"name": "pay"}], "flow": {
		"steps": [{"id": "a", "terminal": true}, {"id": "b", "after": [{"step": "a", "when": {"is_true": "x"}}], "done": {"called_ok": "pay"}},
			{"id": "c", "after": ["b"], "terminal": true}],
		"constraints": [{"never_until": {"tool": "pay", "until": {"all": [{"done": "a"}, {"is_true": "x"}]}}}]}}`
	script := object{"name": "s", "script": []object{{"set": object{"x": true}}}}
	traced := post(t, plain, "trace", object{"text": text, "script": script}, 200)
	expect(t, traced, "/snapshots/0/guards/steps", `{"b": {"desc": "'x' must be true", "holds": false}}`)
	expect(t, traced, "/snapshots/0/guards/tools/pay/children/0/holds", "true")
	expect(t, traced, "/snapshots/0/guards/tools/pay/children/1/holds", "false")
	expect(t, traced, "/snapshots/1/guards/steps", `{"b": {"desc": "'x' must be true", "holds": true}}`)
	expect(t, traced, "/snapshots/1/guards/tools/pay/holds", "true")
}

func TestATraceShowsTriggersAndJoins(t *testing.T) {
	const text = `{"tools": [{"name": "pay"}], "conversation": {"name": "c", "stages": [
		{"id": "a", "done": "always", "next": [{"to": "c", "when": {"is_true": "x"}}]},
		{"id": "b", "done": "always", "next": [{"to": "c", "when": {"is_true": "y"}}]},
		{"id": "c", "join": "any", "commit": {"tool": "pay", "when": {"is_true": "yes"}}, "done": {"called_ok": "pay"}}],
		"overlays": [{"name": "help", "trigger": {"is_true": "lost"}, "stages": [{"id": "h", "allow": ["pay"], "done": {"is_true": "found"}}]}]}}`
	script := object{"name": "s", "script": []object{{"set": object{"y": true}}, {"set": object{"lost": true}}, {"user": "Help."}}}
	traced := post(t, plain, "trace", object{"text": text, "script": script}, 200)
	expect(t, traced, "/snapshots/1/guards/digressions", `{"help": {"desc": "'lost' must be true", "holds": false}}`)
	expect(t, traced, "/snapshots/1/guards/steps/c", `{"desc": "any of", "holds": true, "children": [
		{"desc": "'x' must be true", "holds": false}, {"desc": "'y' must be true", "holds": true}]}`)
	expect(t, traced, "/snapshots/3/guards", `{"tools": {"pay": {"desc": "'yes' must be true", "holds": false}}, "steps": {}, "digressions": {}}`)
}

func TestATaskShowsItsGuards(t *testing.T) {
	const text = `{"skills": [{"name": "help", "version": "1", "description": "Helps.", "state": {"x": {"type": "boolean"}},
		"flow": {"steps": [{"id": "a", "gate": {"is_true": "x"}, "terminal": true}]}}]}`
	script := object{"name": "s", "steps": []object{{"event": "command", "command": object{"action": "start", "skill": "help", "input": object{}}}}}
	expect(t, post(t, plain, "trace", object{"text": text, "script": script}, 200), "/snapshots/1/guards/steps/a/holds", "false")
}

type memoryFile struct{ text string }

func (f *memoryFile) Path() string { return "agent.json" }

func (f *memoryFile) Open() (string, func(string) error, error) {
	return f.text, func(text string) error { f.text = text; return nil }, nil
}

func TestSaveNeedsJSONAndAnUnchangedFile(t *testing.T) {
	file := &memoryFile{"1"}
	handler := studio.Handler(studio.Options{File: file})
	post(t, handler, "save", object{"base": "1", "text": " 2\n"}, 200)
	post(t, handler, "save", object{"base": "1", "text": "3"}, 409)
	post(t, handler, "save", object{"base": " 2\n", "text": "{"}, 422)
	if file.text != " 2\n" {
		t.Errorf("the file holds %q", file.text)
	}
	file.text = ""
	if post(t, handler, "save", object{"base": " 2\n", "text": "4"}, 200); file.text != "4" {
		t.Errorf("a file that had been deleted holds %q", file.text)
	}
}

func TestVersions(t *testing.T) {
	store, err := bundle.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	handler, text := studio.Handler(studio.Options{Store: store}), bikeShop()
	expect(t, post(t, handler, "versions", object{"text": text}, 200), "", `{"name": "bike-shop", "versions": [], "bundles": []}`)
	id := post(t, handler, "push", object{"text": text, "message": "first", "label": "staging"}, 200).Member("version").Text
	post(t, handler, "push", object{"text": text, "name": "not a name"}, 422)
	post(t, handler, "label", object{"name": "bike-shop", "label": "prod", "version": id, "expected": "none"}, 200)

	listed := post(t, handler, "versions", object{"text": " " + text}, 200)
	expect(t, listed, "/versions/0/labels", `["prod", "staging"]`)
	expect(t, listed, "/current", marshal(id))
	expect(t, post(t, handler, "open", object{"name": "bike-shop", "version": id}, 200), "/text", marshal(text))
}
