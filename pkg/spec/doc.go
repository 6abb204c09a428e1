// Package spec is the typed form of agent.json. It has no behaviour of its own.
//
// Start with [Parse], or with [Load] to get every [Fault] with its place. Either returns an [Agent],
// from which all other records hang. [Decode] and [Encode] read and write one record alone, such as a
// [Guard]. A spec that loads may still be invalid: package check has the rules.
//
// Each field's "doc" tag says what the field means. Free-form values have the types that
// [jsondoc.Node.Value] returns. Compiled programs share what was loaded, so do not modify it.
package spec
