// Package prove tries every call that a spec allows, against any model and any caller, and
// reports the ways in which one can go wrong, each with a shortest scenario that does.
//
// Start with [Spec], and read [Report.Exhaustive] before trusting a report with no findings.
// [Rules] lists what it looks for. [Fill] uses the same search to write scenarios for gaps in coverage.
//
// It searches with the engine that runs live calls, and holds none of its rules.
package prove
