// Package jsondoc treats JSON as text that a person wrote: it finds the line and column of any
// value, and edits without disturbing the layout. It knows nothing of specs.
//
// Start with [Parse]. The [Document] that it returns is what every other package takes.
// [Document.Locate] turns a JSON pointer into a position, [Document.Apply] applies a JSON Patch,
// and [Diff] finds one.
//
// [Node.Value] gives the Go types of every free-form value in this module. [Equal] and [Compact]
// compare and print those, the same way everywhere.
package jsondoc
