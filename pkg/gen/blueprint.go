package gen

import (
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"text/template"

	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/spec"
)

//go:embed all:templates
var templates embed.FS

// function is the code of one tool. What marshals is its entry in the lock file.
type function struct {
	Skill string `json:"skill,omitempty"`
	Tool  string `json:"tool"`
	Name  string `json:"function"`
	Args  string `json:"arguments"`
	// Sum is of the function's text as last generated, and tells whether it has been edited.
	Sum string `json:"sum"`
	// Parameters outlives the tool, so that an edited function still has its types.
	Parameters json.RawMessage `json:"parameters"`

	Description string `json:"-"`
	mock        any
	text        string
}

type toolKey struct{ skill, tool string }

func (f *function) key() toolKey { return toolKey{f.Skill, f.Tool} }

func (f *function) title() string {
	if f.Skill == "" {
		return f.Tool
	}
	return f.Tool + " of the skill " + f.Skill
}

// Schema is the tool's input schema, as a template needs it.
func (f *function) Schema() string { return string(f.Parameters) }

// blueprint is all that the templates show.
type blueprint struct {
	Name, Description string
	Language          *language
	Served            []*function
	Types             []namedType

	// retired are the edited functions of tools that the project no longer serves.
	retired  []*function
	bindings []jsondoc.Op
}

func newBlueprint(agent *spec.Agent, old *existing) (*blueprint, error) {
	b := &blueprint{Name: projectName(agent.Name), Description: agent.Description, Language: old.language}
	b.addTools("", agent.Tools, old)
	for i := range agent.Skills {
		b.addTools(agent.Skills[i].Name, agent.Skills[i].Agent().Tools, old)
	}
	types := typer{language: b.Language, names: b.name(old)}
	for _, f := range slices.Concat(b.Served, b.retired) {
		schema, err := jsondoc.Parse(f.Parameters)
		if err != nil {
			return nil, fmt.Errorf("the parameters of '%s': %w", f.Tool, err)
		}
		types.arguments(f.Args, schema.Root)
	}
	b.Types = types.types
	for _, f := range b.Served {
		var err error
		if f.text, err = b.Language.function(f); err != nil {
			return nil, err
		}
		f.Sum = sum(f.text)
	}
	return b, nil
}

// addTools serves the mocks, and the tools that are already this project's, even if their owner
// now starts the server by another command.
func (b *blueprint) addTools(skill string, tools []spec.Tool, old *existing) {
	binding := b.Language.binding(skill)
	for i := range tools {
		tool := &tools[i]
		if tool.HTTP != nil || tool.MCP != "" && tool.MCP != binding && old.functions[toolKey{skill, tool.Name}] == nil {
			continue
		}
		if tool.MCP == "" {
			b.bindings = append(b.bindings, jsondoc.Add(jsondoc.JoinPointer(tool.Pointer(), "mcp"), binding))
		}
		b.Served = append(b.Served, &function{
			Skill: skill, Tool: tool.Name, Description: tool.Description, Parameters: inputSchema(tool.Parameters), mock: tool.MockResult(),
		})
	}
}

// inputSchema makes parameters say "type": "object", as MCP demands.
func inputSchema(parameters any) json.RawMessage {
	schema, given := parameters.(map[string]any)
	if !given {
		schema = map[string]any{"properties": map[string]any{}}
	}
	schema = maps.Clone(schema)
	schema["type"] = "object"
	return json.RawMessage(jsondoc.Compact(schema))
}

// name names the functions and their arguments, and returns the namer for all other types.
// A name in the lock file stays with its tool, whatever clashing tools come and go.
func (b *blueprint) name(old *existing) *namer {
	l := b.Language
	functions, types := newNamer(l.separator, l.reserved...), newNamer("")
	if l.sharedVariants {
		types = functions
	}
	served := map[toolKey]*function{}
	for _, f := range b.Served {
		served[f.key()] = f
	}
	for _, known := range old.lock.Functions {
		f := served[known.key()]
		if f == nil && !old.declared[known.Name] {
			continue
		}
		if f == nil {
			f, b.retired = known, append(b.retired, known)
		}
		f.Name, f.Args = functions.claim(known.Name), types.claim(known.Args)
	}
	if old.lock.Language != "" { // with no lock file, a function of a tool's name can only be that tool's
		for name := range old.declared {
			functions.reserve(name)
		}
	}
	for _, f := range b.Served {
		if f.Name == "" {
			f.Name = functions.claim(l.identifier(f.Skill+" "+f.Tool, "tool"))
			f.Args = types.claim(pascal(f.Name, "tool") + "Args")
		}
	}
	return types
}

// render fills in the templates. The file of functions has only its heading as yet.
func (b *blueprint) render() ([]File, error) {
	readme, err := b.fill("README.md", "templates/README.md.tmpl")
	if err != nil {
		return nil, err
	}
	files, root := []File{readme}, "templates/"+b.Language.name
	err = fs.WalkDir(templates, root, func(source string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		file, err := b.fill(strings.TrimSuffix(strings.TrimPrefix(source, root+"/"), ".tmpl"), source)
		files = append(files, file)
		return err
	})
	return files, err
}

func (b *blueprint) fill(name, source string) (File, error) {
	parsed, err := template.New(path.Base(source)).Funcs(template.FuncMap{
		"quote": b.Language.quote, "markdown": markdown,
		"goTag": goTag, "pythonField": pythonField, "pythonStatement": pythonStatement, "rustTooWide": rustTooWide,
	}).ParseFS(templates, source)
	if err != nil {
		return File{}, err
	}
	var text strings.Builder
	if err := parsed.Execute(&text, b); err != nil {
		return File{}, err
	}
	if b.Language.format == nil || name != b.Language.Schema {
		return File{Path: name, Contents: text.String()}, nil
	}
	formatted, err := b.Language.format([]byte(text.String()))
	return File{Path: name, Contents: string(formatted)}, err
}
