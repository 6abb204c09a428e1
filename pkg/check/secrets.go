package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/adk/adk/internal/spelling"
	"github.com/adk/adk/pkg/jsondoc"
)

var (
	secretWords = []string{"authorization", "auth", "cookie", "token", "secret", "password", "apikey", "key"}
	// Headers such as Idempotency-Key and X-Auth-Type hold no credential.
	harmlessWords = []string{"idempotency", "cache", "partition", "routing", "public", "type", "method", "scheme", "id", "page", "user"}
	schemes       = []string{"bearer", "basic", "token"}
)

func (s *scope) secrets() {
	for i := range s.Tools {
		tool := &s.Tools[i]
		if tool.HTTP == nil || len(tool.HTTP.Headers) == 0 {
			continue
		}
		for header, at := range tool.HTTP.At("headers").Members() {
			scheme, secret := splitScheme(at.Node().Text)
			if blank(secret) || strings.Contains(secret, "{") || !strings.EqualFold(scheme, "bearer ") && !holdsSecret(header) {
				continue
			}
			fault := at.Fault(ruleSecretInHeader, "header '%s' of tool '%.128s' holds a secret, which everyone who reads the spec gets", header, tool.Name)
			s.report(fault.AsWarning(), offer(func() *Fix {
				variable := strings.ToUpper(strings.Join(spelling.Words(tool.Name+" "+header), "_"))
				// The secret would be lost, and calls fail until the operator supplies it.
				return newFix(true, fmt.Sprintf("read it from $%s, and run with --allow-env %[1]s", variable),
					jsondoc.Replace(at.Pointer(), scheme+"{env."+variable+"}"))
			}))
		}
	}
}

func splitScheme(value string) (scheme, rest string) {
	if word, rest, found := strings.Cut(value, " "); found && slices.Contains(schemes, strings.ToLower(word)) {
		return word + " ", rest
	}
	return "", value
}

func holdsSecret(header string) bool {
	words := spelling.Words(header)
	has := func(list []string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(list, word) })
	}
	return has(secretWords) && !has(harmlessWords)
}
