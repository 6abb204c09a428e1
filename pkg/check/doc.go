// Package check finds the faults in a spec, each with its place in the text and,
// where the repair is mechanical, a JSON Patch that makes it.
//
// Start with [Text], or [Document] for text that is already parsed. The [Report] is what adk-check
// prints, and holds the compiled program of a valid spec. [NewCatalog] lists the rules.
//
// Every [Fix] in a report assumes the text that was checked: apply one, then check again.
// Package patch has that loop.
package check
