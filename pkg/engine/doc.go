// Package engine runs a spec as a pure state machine. It does no I/O, reads no clock and
// starts no goroutine: an event goes in, state changes, and each [Effect] comes out as data.
// Replays, proofs and live calls all drive this one engine. To hold a call, use package live.
//
// [Compile] a spec once into a [Program], then make a [Machine] for each call:
//
//	m := program.New(nil)
//	m.Start()
//	m.Latch()
//
// Tell it what happens with [Machine.Set], [Machine.Extracted] and [Machine.Turn]. Ask
// [Machine.Refusal] before a tool runs, and report with [Machine.ToolStarted] and then
// [Machine.ToolSucceeded] or [Machine.ToolFailed]. [Machine.Steering] is what the model should
// know, and [Machine.Status] where the call stands.
//
// Values have the types that [jsondoc.Node.Value] returns. They are shared, never copied,
// so do not modify one after giving it to a machine or getting it from one.
package engine
