package jsondoc

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

var tokenEscaper = strings.NewReplacer("~", "~0", "/", "~1")

// JoinPointer appends member names and array indices to a JSON pointer:
// JoinPointer("/state", "a/b", 2) is "/state/a~1b/2".
func JoinPointer(pointer string, tokens ...any) string {
	for _, token := range tokens {
		pointer += "/" + tokenEscaper.Replace(fmt.Sprint(token))
	}
	return pointer
}

// SplitPointer returns the unescaped tokens of a JSON pointer, and whether it is one.
func SplitPointer(pointer string) (tokens []string, ok bool) {
	if !jsontext.Pointer(pointer).IsValid() {
		return nil, false
	}
	return slices.AppendSeq(make([]string, 0, strings.Count(pointer, "/")), jsontext.Pointer(pointer).Tokens()), true
}

// ArrayIndex reads a pointer token as RFC 6901 does: digits, with no sign and no padding.
func ArrayIndex(token string) (index int, ok bool) {
	index, err := strconv.Atoi(token)
	return index, err == nil && index >= 0 && strconv.Itoa(index) == token
}
