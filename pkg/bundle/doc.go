// Package bundle keeps the versions of specs in a directory or a Cloud Storage bucket.
//
// A bundle is a name with versions and labels. A version never changes, and is
// named by its content. A label points at a version, and remembers its moves.
// docs/bundles.md gives the stored format.
//
// [Open] a [Store], then [Store.Push] a spec, [Store.Label] the version and [Store.Get] it back.
//
// One damaged object does not hide the others: a method that reads many returns
// those that it could read, together with an error that joins one for each of the rest.
package bundle
