// Package gen derives other things from a spec. It writes no files.
//
// [NewProject] generates a server that implements the spec's tools, or brings one up to date.
// [Draw] gives a picture of its stages, and [Conversation] rewrites a flow as a conversation.
package gen
