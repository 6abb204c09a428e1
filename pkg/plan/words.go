package plan

import (
	"slices"
	"strings"

	"github.com/adk/adk/internal/spelling"
	"github.com/adk/adk/pkg/spec"
)

var (
	committingVerbs = strings.Fields(`activate add apply approve block book buy cancel change charge close create deactivate
		delete deposit disable dispatch downgrade edit enable enroll freeze issue lock make modify move order pay place process
		purchase redeem refund register remove renew replace reschedule reserve reset revoke schedule send sign submit subscribe
		suspend take terminate transfer unblock unfreeze unlock unsubscribe update upgrade void withdraw write`)
	sensitiveWords = strings.Fields(`account birth card cvc cvv diagnosis dob iban insurance licence license medical
		passcode passport password pin routing ssn tax`)
)

// commits guesses whether a tool changes something. tool is nil if name is not declared.
func commits(name string, tool *spec.Tool) bool {
	if tool != nil && tool.HTTP != nil && !strings.EqualFold(tool.HTTP.Method, "GET") {
		return true
	}
	parts := spelling.Words(name)
	return len(parts) > 0 && slices.Contains(committingVerbs, parts[0])
}

func sensitive(slot string) bool {
	return slices.ContainsFunc(spelling.Words(slot), func(word string) bool { return slices.Contains(sensitiveWords, word) })
}

func blank(text string) bool { return strings.TrimSpace(text) == "" }
