package binding

import (
	"strings"
	"testing"
)

func FuzzURLValuesStayText(f *testing.F) {
	for _, seed := range []string{"a", "..", "%2e%2e", "a/b?c#d", "@example.test", "\x00", "é &=+"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, value string) {
		fill := filler(func(string, string) (string, error) { return value, nil })
		target, err := fill.url("https://example.test/a b/{args.v}/end?q={args.v}&n=1")
		if err != nil {
			return
		}
		query := target.Query()
		if target.Host != "example.test" || strings.Count(target.EscapedPath(), "/") != 3 || target.Path != "/a b/"+value+"/end" ||
			len(query) != 2 || query.Get("q") != value || target.Fragment != "" {
			t.Fatalf("%q gave %s", value, target)
		}
	})
}
