// Package task runs a spec that has skills. A task is one activation of a skill, with an
// [engine.Machine] of its own, and an operation is one tool call by a task.
//
// [Compile] a spec once, and make a [Runtime] for each call with [Program.New]. Like package engine,
// it does no I/O, reads no clock and starts no goroutine. Commands go in by [Runtime.Do] and turns by
// [Runtime.Observe], and each [Effect] comes out as data. Whoever drives it performs them, and reports back:
//
//	RunTool                     Begin, then ToolSucceeded or ToolFailed
//	Extract                     Extracted
//	Project, Ingest, Remember   Recalled
//	Approval                    Do, with a "decide" command from the application
//
// Values have the types that [jsondoc.Node.Value] returns. They are shared, never copied,
// so do not modify one after giving it to a runtime or getting it from one.
package task
