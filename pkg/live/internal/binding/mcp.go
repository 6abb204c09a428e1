package binding

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/adk/adk/pkg/spec"
)

const maxListed = 10_000

// list adds a top-level server's tools, other than those whose names are taken.
func (s *Set) list(ctx context.Context, agent *spec.Agent, entry string) error {
	session, err := s.session(ctx, entry)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, s.options.Timeout)
	defer cancel()
	taken := map[string]bool{}
	for _, tool := range slices.Concat(agent.Tools, s.listed) {
		taken[tool.Name] = true
	}
	for offered, err := range session.Tools(ctx, nil) {
		switch {
		case err != nil:
			return s.explain(ctx, err)
		case len(s.listed) == maxListed:
			return fmt.Errorf("there are more than the limit of %d", maxListed)
		case !taken[offered.Name]:
			tool := spec.Tool{Name: offered.Name, Description: offered.Description, Parameters: asValue(offered.InputSchema), MCP: entry}
			taken[tool.Name], s.listed = true, append(s.listed, tool)
			s.commits.add(&tool)
		}
	}
	return nil
}

func (s *Set) callMCP(ctx context.Context, tool *spec.Tool, args map[string]any) (any, error) {
	session, err := s.session(ctx, tool.MCP)
	if err != nil {
		return nil, fmt.Errorf("connecting to the MCP server: %w", err)
	}
	ctx, cancel := context.WithTimeout(ctx, s.options.Timeout)
	defer cancel()
	params := &mcp.CallToolParams{Name: tool.Name}
	if args != nil {
		params.Arguments = args
	}
	result, err := session.CallTool(ctx, params)
	if errors.Is(err, io.EOF) || errors.Is(err, mcp.ErrConnectionClosed) {
		session.lost.Store(true)
	}
	switch {
	case isServersAnswer(err):
		return nil, err
	case err != nil:
		return nil, unknownOutcome(s.explain(ctx, err))
	}
	texts := textParts(result)
	if result.IsError {
		text := s.Mask(strings.Join(texts, "\n"))
		return nil, fmt.Errorf("the tool failed: %s", validText([]byte(text[:min(len(text), excerptBytes)])))
	}
	if encoded, _ := json.Marshal(result); len(encoded) > 2*maxReply { // a result commonly holds its value twice
		return nil, unknownOutcome(errTooLarge)
	}
	return resultValue(result, texts), nil
}

// isServersAnswer tells a JSON-RPC error that the server sent from the SDK's own, which share its type.
func isServersAnswer(err error) bool {
	const firstOfTransport, lastOfTransport = -32005, -32000
	answer, ok := errors.AsType[*jsonrpc.Error](err)
	return ok && (answer.Code < firstOfTransport || answer.Code > lastOfTransport)
}

func textParts(result *mcp.CallToolResult) []string {
	var texts []string
	for _, part := range result.Content {
		if text, isText := part.(*mcp.TextContent); isText {
			texts = append(texts, text.Text)
		}
	}
	return texts
}

func resultValue(result *mcp.CallToolResult, texts []string) any {
	joined := strings.Join(texts, "\n")
	switch {
	case result.StructuredContent != nil && !spells(joined, result.StructuredContent):
		return asValue(result.StructuredContent)
	case len(texts) == 1:
		return parseOr([]byte(joined), map[string]any{"output": joined})
	case len(texts) > 1:
		return map[string]any{"output": joined}
	}
	return asValue(result)
}

// spells reports whether text is the JSON of structured. The text is then the better copy,
// since the SDK has rounded the other's numbers to floats.
func spells(text string, structured any) bool {
	var decoded any
	return json.Unmarshal([]byte(text), &decoded) == nil && reflect.DeepEqual(decoded, structured)
}

func asValue(decoded any) any {
	text, _ := json.Marshal(decoded) // it came from JSON
	return parseOr(text, nil)
}
