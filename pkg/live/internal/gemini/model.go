package gemini

import (
	"path"
	"strings"
)

// The models that are used unless another is named.
const (
	DefaultModel           = "gemini-3.8-live"
	DefaultExtractionModel = "gemini-flash-latest"
)

// Model is what one live model accepts.
type Model struct {
	Name string
	// Known is false for a name that the table lacks, which is taken to be like the default.
	Known bool
	// ContextUpdate means that it takes a new instruction and new tools during a session.
	ContextUpdate bool
	// Behavior means that it takes a tool's "behavior" and a response's "scheduling".
	Behavior bool
	// ThinkingBudget means that it takes a budget, and ThinkingLevel that it needs a level.
	ThinkingBudget, ThinkingLevel bool
	// Proactivity means that it can be told that it need not answer.
	Proactivity bool
	// IgnoresInstructions means that it does not follow an instruction sent during a session.
	IgnoresInstructions bool
}

// models is searched in order for a Name that begins the one asked for.
var models = []Model{
	{Name: "gemini-3.8-live-extended-thinking", ContextUpdate: true, Behavior: true, ThinkingLevel: true},
	{Name: DefaultModel, ContextUpdate: true, Behavior: true},
	{Name: "gemini-3.1-flash-live", Behavior: true, ThinkingBudget: true},
	{Name: "gemini-2.5-flash-native-audio", Behavior: true, ThinkingBudget: true, Proactivity: true, IgnoresInstructions: true},
	{Name: "gemini-live-2.5-flash", Proactivity: true},
	{Name: "gemini-2.0-flash-live", Behavior: true, ThinkingBudget: true},
}

// Model says what a model accepts on this platform.
func (e *Endpoint) Model(name string) Model {
	model := Model{ContextUpdate: true, Behavior: true}
	for _, row := range models {
		if strings.HasPrefix(path.Base(name), row.Name) {
			model, model.Known = row, true
			break
		}
	}
	model.Name = name
	model.ThinkingBudget = model.ThinkingBudget && !e.Vertex
	model.Proactivity = model.Proactivity && e.Vertex
	return model
}
