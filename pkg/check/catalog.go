package check

import (
	"encoding/json"

	"github.com/adk/adk/pkg/spec"
)

// Catalog is the vocabulary of specs and of the reports on them.
type Catalog struct {
	Version      int      `json:"version"`
	Modalities   []string `json:"modalities"`
	Voices       []string `json:"voices"`
	Guards       []Entry  `json:"guards"`
	Policies     []Entry  `json:"policies"`
	ToolBindings []Entry  `json:"tool_bindings"`
	Resume       []Entry  `json:"resume"`
	Questions    []Entry  `json:"questions"`
	// Diagnostics lists the codes, and Rules the exact checks.
	Diagnostics []Entry `json:"diagnostics"`
	Rules       []Entry `json:"rules"`
}

// Entry is one word of the Catalog.
type Entry struct {
	Name    string `json:"name"`
	Meaning string `json:"meaning"`
	// Example is JSON that loads where the word belongs.
	Example json.RawMessage `json:"example,omitempty"`
	// Code and Severities are set for rules.
	Code       string     `json:"code,omitempty"`
	Severities []Severity `json:"severities,omitempty"`
}

func entry(name, meaning, example string) Entry {
	return Entry{Name: name, Meaning: meaning, Example: json.RawMessage(example)}
}

// NewCatalog returns the catalog.
func NewCatalog() *Catalog {
	c := &Catalog{
		Version: 1, Modalities: []string{"text", "audio"}, Voices: spec.Voices(),
		Guards: guardEntries(), Policies: policyEntries(), ToolBindings: bindingEntries(), Questions: questionEntries(),
		Resume: []Entry{
			entry("previous", "After the digression, the flow beneath goes on where it was. This is the default.", `"previous"`),
			entry("restart", "The flow beneath starts again. State is kept.", `"restart"`),
			entry("terminate", "The conversation ends, and every tool is refused.", `"terminate"`),
		},
	}
	for _, r := range rules {
		severities := map[raises][]Severity{anError: {Error}, aWarning: {Warning}, either: {Error, Warning}}[r.raises]
		c.Rules = append(c.Rules, Entry{Name: r.name, Meaning: r.meaning, Code: codeOf(r.name), Severities: severities})
		if codeOf(r.name) == r.name {
			c.Diagnostics = append(c.Diagnostics, Entry{Name: r.name, Meaning: r.meaning})
		}
	}
	c.Diagnostics = append(c.Diagnostics, Entry{Name: codeValidation, Meaning: "Any other fault. The diagnostic's rule says which."})
	return c
}

func guardEntries() []Entry {
	return []Entry{
		entry("always", "Always holds. It cannot be a commit's gate.", `"always"`),
		entry("is_true", "A state key is exactly true.", `{"is_true":"book_table_confirmed"}`),
		entry("is_set", "A state key has a value, even null or false.", `{"is_set":"party_size"}`),
		entry("eq", "A state key equals a value. 4 equals 4.0, but not \"4\".", `{"eq":["seating","terrace"]}`),
		entry("captured", "Every one of these state keys has a value.", `{"captured":["party_size","time"]}`),
		entry("called_ok", "A tool has succeeded. Not for phases or patterns.", `{"called_ok":"find_table"}`),
		entry("done", "A step or stage is done. Not for phases or patterns.", `{"done":"verify"}`),
		entry("all", "All of these guards hold.", `{"all":[{"called_ok":"find_table"},{"is_true":"book_table_confirmed"}]}`),
		entry("any", "At least one of these guards holds.", `{"any":[{"is_set":"phone"},{"is_set":"email"}]}`),
		entry("not", "This guard does not hold.", `{"not":{"is_true":"is_emergency"}}`),
	}
}

func policyEntries() []Entry {
	return []Entry{
		entry("redact", "Keeps the values of these keys out of journals and snapshots. Guards, tools, models and transcripts still get them.",
			`{"kind":"redact","keys":["card_number"]}`),
		entry("safety_handoff", "When intent:NAME is true, the agent hands over to a person and ends. Something must write that key.",
			`{"kind":"safety_handoff","intents":["emergency"]}`),
		entry("commit", "Makes a repeated call return the first result, and undoes a failed one. It is no gate: a stage's commit is.",
			`{"kind":"commit","tool":"charge","idempotency_key":"{order_id}","compensate_with":"refund"}`),
	}
}

func bindingEntries() []Entry {
	return []Entry{
		entry("stub", `No binding. Every call succeeds with {"ok":true}.`, `{"name":"send_menu","description":"Texts the menu to the caller."}`),
		entry("mock", "Returns a fixed response, and may write state.",
			`{"name":"find_table","description":"Finds a free table.","response":{"free":true},"set_state":{"table_free":true}}`),
		entry("http", "Sends a request, with {args.NAME}, {state.KEY} and {env.NAME} filled in. A reply that is not 2xx is a failure.",
			`{"name":"get_order","description":"Looks up an order.","parameters":{"type":"object","properties":{"id":{"type":"string"}}},`+
				`"http":{"method":"GET","url":"https://shop.example/orders/{args.id}"}}`),
		entry("mcp", "Calls the tool of the same name on an MCP server, given as a command or a URL.",
			`{"name":"search_faq","description":"Searches the FAQ.","mcp":"https://faq.example/mcp"}`),
	}
}

func questionEntries() []Entry {
	return []Entry{
		entry("name", "What is the agent called? Blocking.", ""),
		entry("instruction", "Who is the agent, and how does it behave? Blocking.", ""),
		entry("tool_description:<tool>", "What does a tool do, and when should the model call it? Blocking.", ""),
		entry("commit_gate:<tool>", "Must the caller say yes before a tool that changes something runs? Blocking in a conversation, optional in a flow.", ""),
		entry("once:<tool>", "Should a gated tool of a flow run only once in a call?", ""),
		entry("slot_gate:<tool>", "Must a tool of a flow wait until the caller has given its required arguments?", ""),
		entry("redact:<slot>", "Should a sensitive slot stay out of journals and snapshots? Blocking. Only a conversation can redact, so only it is asked.", ""),
		entry("voice", "Which voice does an audio agent have?", ""),
		entry("greeting", "Does an audio agent speak first?", ""),
		entry("escalation", "Can the caller reach a person?", ""),
		entry("disclosure", "Must a notice be read word for word at the start?", ""),
		entry("tool_binding:<tool>", "Does a tool stay a stub, or call an HTTP endpoint or an MCP server?", ""),
	}
}
