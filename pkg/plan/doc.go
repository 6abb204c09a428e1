// Package plan finds the decisions about a spec that belong to its owner, and applies the answers.
//
// Start with [Make], whose [Plan] lists the open questions. To answer them, put the spec and its
// [Decisions] in a [Draft], and call [Draft.Answer] or [Draft.Defaults]. Keep both of the results:
// some answers show only in the decisions.
package plan
