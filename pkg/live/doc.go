// Package live runs a spec as a call: with Gemini Live or any other model, and with real tools.
// Every rule about what the agent may do is in packages engine and task. This one performs
// their effects and feeds back the results.
//
// Open prepares a spec once. Each Run is then a call, driven by a stream of Inputs and giving
// a stream of Events, and any number may run at once. Options add what a document cannot say.
//
// A free-form value that goes in may be anything that encoding/json marshals. One that comes out has
// the types that jsondoc.Node.Value returns, so a number is a json.Number. Those are shared, never
// copied: do not modify one. Structs will gain fields, so name the fields in a literal.
package live
