package jq

import (
	"strings"
	"testing"
	"time"

	"github.com/adk/adk/pkg/jsondoc"
)

func TestOutputs(t *testing.T) {
	doc, _ := jsondoc.Parse([]byte(`{"a":1.50,"big":12345678901234567890123}`))
	for expression, want := range map[string]string{
		`.`:                       `[{"a":1.50,"big":12345678901234567890123}]`,
		`.a + 1, .big + 1, 2 * 2`: `[2.5,12345678901234567890124,4]`,
		`$who, $ARGS.named.who`:   `["me","me"]`,
		`nan, halt, 1`:            `[null]`,
		`empty`:                   `[]`,
	} {
		program, err := Compile(expression, map[string]any{"who": "me"})
		if err != nil {
			t.Fatal(err)
		}
		outputs, err := program.Run(doc.Root.Value())
		if got := jsondoc.Compact(outputs); err != nil || got != want {
			t.Errorf("%s: got %s, %v; want %s", expression, got, err, want)
		}
	}
}

func TestLimits(t *testing.T) {
	for _, c := range []struct {
		expression, want string
		maxTime          time.Duration
		maxMemory        uint64
	}{
		{`until(false; .)`, "time limit", 50 * time.Millisecond, MaxMemory},
		{`[repeat("x" * 1000)]`, "memory limit", time.Minute, 8 << 20},
		{`reduce range(60) as $i ("x" * 10000; [., .])`, "64 MiB", time.Minute, MaxMemory},
		{`reduce range(257) as $i (1; [.])`, "256 levels", time.Minute, MaxMemory},
	} {
		program, err := Compile(c.expression, nil)
		if err != nil {
			t.Fatal(err)
		}
		program.maxTime, program.maxMemory = c.maxTime, c.maxMemory
		if _, err := program.Run(nil); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.expression, err, c.want)
		}
	}
}
