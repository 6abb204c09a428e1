package main

import (
	"bufio"
	"fmt"
	"os"
	"strings"

	"golang.org/x/term"

	"github.com/adk/adk/cmd/internal/filter"
	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/live"
)

func isChat(run *filter.Run) bool {
	return run.String("format") == "text" && term.IsTerminal(int(os.Stdin.Fd()))
}

// readInputs feeds a call from stdin. A line that is no event sets the exit status, and the call goes on.
func readInputs(run *filter.Run, chat bool) <-chan live.Input {
	inputs := make(chan live.Input)
	send := func(in live.Input) {
		if in.Err != nil && !chat {
			run.Fail()
		}
		inputs <- in
	}
	go func() {
		defer close(inputs)
		if chat {
			readChat(send)
			return
		}
		for value, err := range run.Events(filter.Stdin) {
			in := live.Input{Err: err}
			if err == nil {
				if in = live.ParseInput(value.Doc.Root); in.Err != nil {
					in.Err = fmt.Errorf("line %d: %w", value.Doc.Locate("").Line, in.Err)
				}
			}
			send(in)
		}
	}()
	return inputs
}

// readChat takes each line as the caller's words, unless it is written as an event.
func readChat(send func(live.Input)) {
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		line := strings.TrimSpace(lines.Text())
		switch doc, err := jsondoc.Parse([]byte(line)); {
		case line == "":
		case !strings.HasPrefix(line, "{") && line != `"turn"` && line != `"interrupt"`:
			send(live.Input{User: line})
		case err != nil:
			send(live.Input{Err: err})
		default:
			send(live.ParseInput(doc.Root))
		}
	}
}
