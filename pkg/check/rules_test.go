package check_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/adk/adk/pkg/check"
)

// The manual's test keeps the output on this page current. This one ties the page to the catalog.
func TestEveryRuleHasAnExampleThatBreaksIt(t *testing.T) {
	page, err := os.ReadFile("../../docs/rules.md")
	if err != nil {
		t.Fatal(err)
	}
	sections := map[string]string{}
	for _, section := range strings.Split(string(page), "\n### ")[1:] {
		name, body, _ := strings.Cut(section, "\n")
		sections[name] = body
	}
	for _, rule := range check.NewCatalog().Rules {
		section := sections[rule.Name]
		delete(sections, rule.Name)
		shown := regexp.MustCompile(`: (error|warning): .* \[` + rule.Name + `\]\n`).FindStringSubmatch(section)
		if shown == nil || !strings.Contains(section, rule.Meaning) || len(rule.Severities) == 1 && shown[1] != string(rule.Severities[0]) {
			t.Errorf("docs/rules.md lacks the meaning, or an example, of %s as %v", rule.Name, rule.Severities)
		}
	}
	for name := range sections {
		t.Errorf("docs/rules.md has %s, which is no rule", name)
	}
}
