package gen

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/spec"
)

func hostileGraph(t *testing.T) *Graph {
	ids := []string{
		"end", "graph", "subgraph", "click", "o", "x", "n0", "a b", " ", "", `"]; a-->b`, "a|b", "<script>alert(1)</script>", "`b`", "**b**",
		"%%{init: {}}%%", "%% c", "direction TB", "style x:#f;", "classDef a:#b;", "fa:fa-car", "$$x$$", "a\nend\n", `a\nb`, "#35;", "&amp;",
		"---", "1. a", "accTitle: a", "ﬂ°°35¶ß", "名前😀", "a@{b}", "\x00\u2028",
	}
	var stages, overlays []any
	for i, id := range ids {
		following := ids[(i+1)%len(ids)]
		stages = append(stages, object{
			"id": id, "after": []any{following}, "repair": object{"escalate_to": following},
			"next": []any{object{"to": following, "when": object{"eq": []any{id, id}}}},
		})
		overlays = append(overlays, object{"name": id, "trigger": object{"is_true": id}, "stages": []any{object{"id": id}}})
	}
	talk := object{"name": "x", "stages": stages, "overlays": overlays}
	agent, faults := spec.Load(parse(t, jsondoc.Compact(object{
		"conversation": talk, "skills": []any{object{"name": `"]`, "version": "1", "conversation": talk}},
	})))
	must(t, faults.Err())
	return Draw(agent)
}

func TestEveryPathIsInTheSpec(t *testing.T) {
	paths, _ := filepath.Glob("../../examples/*.json")
	for _, path := range paths {
		doc := load(t, path)
		agent, _ := spec.Load(doc)
		graph := Draw(agent)
		ids := map[string]bool{}
		for _, node := range graph.Nodes {
			if ids[node.ID] || node.Path == "" || doc.Root.Find(node.Path) == nil {
				t.Errorf("%s: node %s at %q", path, node.ID, node.Path)
			}
			ids[node.ID] = true
		}
		for _, edge := range graph.Edges {
			if !ids[edge.From] || !ids[edge.To] || edge.Path == "" || doc.Root.Find(edge.Path) == nil {
				t.Errorf("%s: edge %+v", path, edge)
			}
		}
	}
}

func TestMermaidReadsEveryLabelAsText(t *testing.T) {
	needToolchains(t)
	graphs := []*Graph{hostileGraph(t), Draw(&spec.Agent{})}
	paths, _ := filepath.Glob("../../examples/*.json")
	for _, path := range paths {
		agent, _ := spec.Load(load(t, path))
		graphs = append(graphs, Draw(agent))
	}
	var charts []any
	for _, graph := range graphs {
		charts = append(charts, graph.Mermaid)
	}
	var output bytes.Buffer
	node := exec.Command("node", "testdata/mermaid.mjs")
	node.Stdin, node.Stdout, node.Stderr = strings.NewReader(jsondoc.Compact(charts)), &output, os.Stderr
	must(t, node.Run())
	var parsed []struct{ Nodes, Edges []string }
	must(t, json.Unmarshal(output.Bytes(), &parsed))
	for i, graph := range graphs {
		if len(parsed[i].Nodes) != len(graph.Nodes) || len(parsed[i].Edges) != len(graph.Edges) {
			t.Fatalf("Mermaid found %q in\n%s", parsed[i], graph.Mermaid)
		}
		for j, node := range graph.Nodes {
			if name, _, _ := strings.Cut(parsed[i].Nodes[j], "<br>"); name != node.Name && node.Name != "" {
				t.Errorf("the node %q reads %q", node.Name, name)
			}
		}
		for j, edge := range graph.Edges {
			if parsed[i].Edges[j] != edge.Label {
				t.Errorf("the edge %q reads %q", edge.Label, parsed[i].Edges[j])
			}
		}
	}
}
