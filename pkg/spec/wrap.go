package spec

import (
	"reflect"
	"strings"

	"github.com/adk/adk/internal/spelling"
	"github.com/adk/adk/pkg/jsondoc"
)

// Wrap returns the patch that turns a bare flow or conversation into a whole spec with
// the same meaning. A whole spec needs none.
func Wrap(root *jsondoc.Node) []jsondoc.Op {
	var home string
	var inner *shape
	value := map[string]any{}
	switch FormOf(root) {
	case BareFlow:
		home, inner = "/flow", shapeOf(reflect.TypeFor[Flow]())
	case BareConversation:
		home, inner = "/conversation", shapeOf(reflect.TypeFor[Conversation]())
		if name := root.Member("name"); name != nil {
			value["name"] = name.Value()
		}
	default:
		return nil
	}
	patch := []jsondoc.Op{jsondoc.Add(home, value)}
	both := inner.with(shapeOf(agentType))
	known := both.names("")
	for _, member := range root.Children {
		meant := member.Key
		if both.byName[meant] == nil {
			meant, _ = spelling.Suggest(meant, known) // a misspelt member goes where it can be repaired
		}
		if inner.byName[meant] != nil && meant != "name" && !strings.HasPrefix(member.Key, "$") {
			patch = append(patch, jsondoc.Move(member.Pointer(), home+member.Pointer()))
		}
	}
	return patch
}
