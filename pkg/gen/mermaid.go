package gen

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// mermaid writes a flowchart. Its ids are n0, n1 and so on, so the spec's text stands only in labels.
func mermaid(g *Graph) string {
	var chart strings.Builder
	var open []string
	line := func(format string, args ...any) {
		fmt.Fprintf(&chart, strings.Repeat("    ", len(open)+1)+format+"\n", args...)
	}
	closeUntil := func(parent string) {
		for len(open) > 0 && open[len(open)-1] != parent {
			open = open[:len(open)-1]
			line("end")
		}
	}
	chart.WriteString("flowchart TD\n")
	number := make(map[string]int, len(g.Nodes))
	for i := range g.Nodes {
		node := &g.Nodes[i]
		number[node.ID] = i
		closeUntil(node.Parent)
		if node.Kind == kindSkill || node.Kind == kindDigression {
			line("subgraph g%d [%s]", i, mermaidLabel(node.Kind+" "+node.Name))
			open = append(open, node.ID)
		}
		line("n%d%s", i, mermaidShape(node))
	}
	closeUntil("")
	links := map[string][]string{}
	for i, edge := range g.Edges {
		arrow := "-->"
		if edge.Kind == kindDependency || edge.Kind == kindEscalation {
			arrow, links[edge.Kind] = "-.->", append(links[edge.Kind], strconv.Itoa(i))
		}
		if edge.Label != "" {
			arrow += "|" + mermaidLabel(edge.Label) + "|"
		}
		line("n%d %s n%d", number[edge.From], arrow, number[edge.To])
	}
	// Mermaid has one arrow for a broken line, so a style tells dashes from dots.
	for _, style := range [][2]string{{kindDependency, "8 4"}, {kindEscalation, "2 4"}} {
		if numbers := links[style[0]]; numbers != nil {
			line("linkStyle %s stroke-dasharray:%s", strings.Join(numbers, ","), style[1])
		}
	}
	return chart.String()
}

func mermaidShape(node *Node) string {
	lines := []string{node.Name}
	if node.Gate != nil && node.Kind != kindDigression {
		lines = append(lines, "only while "+node.Gate.Text)
	}
	if node.Commit != nil {
		lines = append(lines, "commits "+node.Commit.Tool)
	}
	switch label := mermaidLabel(lines...); {
	case node.Kind == kindSkill || node.Kind == kindDigression:
		return "{{" + label + "}}"
	case node.Terminal:
		return "([" + label + "])"
	default:
		return "[" + label + "]"
	}
}

// mermaidLabel quotes lines of text. Quotes alone do not stop directives, HTML, Markdown, icons
// or formulas, so all but the plainest characters become numeric entities.
func mermaidLabel(lines ...string) string {
	var label strings.Builder
	for n, line := range lines {
		if n > 0 {
			label.WriteString("<br>")
		}
		runes := []rune(line)
		isWord := func(i int) bool {
			return i >= 0 && i < len(runes) && (unicode.IsLetter(runes[i]) || unicode.IsDigit(runes[i]))
		}
		for i, r := range runes {
			plain := isWord(i) || strings.ContainsRune("',()", r) ||
				strings.ContainsRune("_-./", r) && isWord(i-1) && isWord(i+1) ||
				// Mermaid reads "direction TB" as a statement wherever it stands in a line.
				r == ' ' && i > 0 && i < len(runes)-1 && !strings.HasSuffix(label.String(), "direction")
			if plain {
				label.WriteRune(r)
			} else {
				fmt.Fprintf(&label, "#%d;", r)
			}
		}
	}
	return `"` + cmp.Or(label.String(), "#32;") + `"`
}
