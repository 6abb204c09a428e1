// Package patch works out how to change a spec. [Fix] applies the fixes that package check
// offers, until none is left. [CompileEdit] turns a jq program into the smallest patch.
//
// To apply a patch that you already have, use [jsondoc.Document.Apply].
package patch
