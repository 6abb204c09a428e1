package gen

import "encoding/json"

// Graph is a spec's stages and what leads from one to another.
type Graph struct {
	// Source names the input. It is left for the caller to set.
	Source string `json:"source,omitempty"`
	// Nodes come in the order written, each skill or digression before its stages.
	Nodes   []Node `json:"nodes"`
	Edges   []Edge `json:"edges"`
	Mermaid string `json:"mermaid"`
}

// Place says where a node or an edge is written.
type Place struct {
	// Path is a JSON pointer into the spec.
	Path string `json:"path"`
	// Skill and Layer name the skill and the digression that it belongs to, if any.
	Skill string `json:"skill,omitempty"`
	Layer string `json:"layer,omitempty"`
}

// Node is a stage, a step, or the way into a digression or a skill.
type Node struct {
	// ID is unique in the graph: NAME, digression:NAME or skill:NAME, after SKILL/ inside
	// a skill. A repeat gets #2, #3 and so on.
	ID string `json:"id"`
	// Kind is stage, step, digression or skill.
	Kind string `json:"kind"`
	// Name is the id or the name that the spec uses.
	Name string `json:"name"`
	Place
	// Parent is the ID of the digression or skill that holds the node.
	Parent      string   `json:"parent,omitempty"`
	Instruction string   `json:"instruction,omitempty"`
	Verbatim    string   `json:"verbatim,omitempty"`
	Slots       []string `json:"slots,omitempty"`
	// Tools are those that a stage allows or commits, or all those of a skill.
	Tools  []string `json:"tools,omitempty"`
	Deny   []string `json:"deny,omitempty"`
	Commit *Commit  `json:"commit,omitempty"`
	// Gate is a step's own gate, or a digression's trigger.
	Gate *Condition `json:"gate,omitempty"`
	// Done is the completion guard, whether written or implied.
	Done *Condition `json:"done,omitempty"`
	// Join is "any" where one incoming edge is enough.
	Join     string `json:"join,omitempty"`
	Terminal bool   `json:"terminal,omitempty"`
	// Resume says what follows a digression.
	Resume string `json:"resume,omitempty"`
}

// Commit is a tool that a stage runs once, behind a gate.
type Commit struct {
	Tool string     `json:"tool"`
	When *Condition `json:"when"`
}

// Condition is a guard, as JSON and in words.
type Condition struct {
	Guard json.RawMessage `json:"guard"`
	Text  string          `json:"text"`
}

// Edge joins two nodes, by their IDs.
type Edge struct {
	From string `json:"from"`
	To   string `json:"to"`
	// Kind is transition (a next, or an after with a condition), dependency (any other after,
	// or a before), escalation, or entry (from a digression or skill to a first stage).
	Kind  string `json:"kind"`
	Label string `json:"label,omitempty"`
	// When is the guard of a transition, or the trigger of an entry.
	When json.RawMessage `json:"when,omitempty"`
	Place
}

const (
	kindDigression = "digression"
	kindSkill      = "skill"
	kindTransition = "transition"
	kindDependency = "dependency"
	kindEscalation = "escalation"
	kindEntry      = "entry"
)
