package plan

import (
	"fmt"
	"net/url"
	"regexp"
	"strings"

	"github.com/adk/adk/pkg/internal/toolset"
	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/spec"
)

// eachTool visits the root's tools and then the skills', under the names that the model sees.
func (p *planner) eachTool(visit func(name string, tool *spec.Tool, commits bool)) {
	for i := range p.agent.Tools {
		tool := &p.agent.Tools[i]
		visit(tool.Name, tool, commits(tool.Name, tool))
	}
	for _, skill := range p.agent.Skills {
		for i := range skill.Tools {
			tool := &skill.Tools[i]
			visit(toolset.Qualified(skill.Name, tool.Name), &tool.Tool, tool.Effect.Kind == "commit")
		}
	}
}

func (p *planner) toolDescriptions() {
	p.eachTool(func(name string, tool *spec.Tool, _ bool) {
		if !blank(tool.Description) {
			return
		}
		q := textQuestion("tool_description:"+name, fmt.Sprintf("What does '%s' do, and when should it be called?", name),
			"The model chooses a tool by its description.", tool.Pointer()+"/description")
		q.local = true
		p.ask(q)
	})
}

func (p *planner) toolBindings() {
	p.eachTool(func(name string, tool *spec.Tool, commits bool) {
		if tool.HTTP != nil || tool.MCP != "" || tool.Response != nil {
			return
		}
		p.ask(Question{
			ID: "tool_binding:" + name, Ask: fmt.Sprintf("What should run when '%s' is called?", name),
			Why:     "As a stub it does nothing and always reports success.",
			Default: "stub", Affects: []string{tool.Pointer()}, local: true,
			Options: []Option{
				recorded("stub", "Keep the stub for now"),
				httpOption(tool, commits),
				supplying("mcp", "The tool of this name on an MCP server, given as a command or a URL", tool.Pointer()+"/mcp"),
			},
		})
	})
}

func httpOption(tool *spec.Tool, commits bool) Option {
	method, label := "GET", "A GET request to this URL, with the arguments added to its query"
	if commits {
		method, label = "POST", "A POST request to this URL, with the arguments as its JSON body"
	}
	return Option{Value: "http", Label: label, NeedsValue: true, build: func(address string) []jsondoc.Op {
		address = strings.TrimSpace(address)
		if !commits && address != Placeholder {
			address = withArguments(address, tool)
		}
		binding := struct {
			Method string `json:"method"`
			URL    string `json:"url"`
		}{method, address}
		return []jsondoc.Op{jsondoc.Add(tool.Pointer()+"/http", binding)}
	}}
}

var argumentPlaceholder = regexp.MustCompile(`\{\s*args\.([^}]*?)\s*\}`)

// withArguments adds a query parameter for each argument that the URL does not use already.
func withArguments(address string, tool *spec.Tool) string {
	address, fragment, hasFragment := strings.Cut(address, "#")
	used := map[string]bool{}
	for _, match := range argumentPlaceholder.FindAllStringSubmatch(address, -1) {
		used[match[1]] = true
	}
	var query []string
	for _, name := range argumentNames(tool) {
		if !used[name] && !strings.Contains(name, "}") {
			query = append(query, url.QueryEscape(name)+"={args."+name+"}")
		}
	}
	switch {
	case query == nil, strings.HasSuffix(address, "?"), strings.HasSuffix(address, "&"):
	case strings.Contains(address, "?"):
		address += "&"
	default:
		address += "?"
	}
	address += strings.Join(query, "&")
	if hasFragment {
		address += "#" + fragment
	}
	return address
}

// argumentNames lists a tool's parameters as they were written.
func argumentNames(tool *spec.Tool) (names []string) {
	if properties := tool.Node().Find("/parameters/properties"); properties != nil && properties.Kind == jsondoc.Object {
		for _, property := range properties.Children {
			names = append(names, property.Key)
		}
	}
	return names
}
