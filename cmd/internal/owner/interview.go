package owner

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/term"

	"github.com/adk/adk/cmd/internal/filter"
	"github.com/adk/adk/pkg/plan"
)

// Terminal is where an interview takes place, whatever stdin and stdout are.
type Terminal struct {
	mu    sync.Mutex // the specs of a stream take turns
	lines *bufio.Reader
	out   io.Writer
}

// OpenTerminal opens the process's terminal, for as long as it runs.
func OpenTerminal() (*Terminal, error) {
	if term.IsTerminal(int(os.Stdin.Fd())) && term.IsTerminal(int(os.Stderr.Fd())) {
		return &Terminal{lines: bufio.NewReader(os.Stdin), out: os.Stderr}, nil
	}
	keyboard, screen := "/dev/tty", "/dev/tty"
	if runtime.GOOS == "windows" {
		keyboard, screen = "CONIN$", "CONOUT$"
	}
	in, inErr := os.Open(keyboard)
	out, outErr := os.OpenFile(screen, os.O_WRONLY, 0)
	if inErr != nil || outErr != nil {
		return nil, filter.Usagef("--ask needs a terminal; give ANSWERS instead")
	}
	return &Terminal{lines: bufio.NewReader(in), out: out}, nil
}

const skip = "-"

// Interview asks each open question once, or only the blocking ones. The end of
// input stops it, and keeps the answers so far.
func (t *Terminal) Interview(source string, draft plan.Draft, onlyBlocking bool) (plan.Draft, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	asked := map[string]bool{}
	for {
		questions := draft.Questions()
		i := slices.IndexFunc(questions, func(q plan.Question) bool { return !asked[q.ID] && (q.Blocking || !onlyBlocking) })
		if i < 0 {
			return draft, nil
		}
		if len(asked) == 0 {
			t.say(source + ": Enter takes the default, " + skip + " skips, Ctrl-D finishes and Ctrl-C abandons.")
		}
		asked[questions[i].ID] = true
		answered, err := t.ask(draft, questions[i])
		if errors.Is(err, io.EOF) {
			t.say("")
			return draft, nil
		}
		if err != nil {
			return draft, err
		}
		draft = answered
	}
}

func (t *Terminal) ask(draft plan.Draft, q plan.Question) (plan.Draft, error) {
	t.say("")
	t.say(weight(q) + " " + q.ID)
	for _, line := range body(q) {
		t.say("  " + line)
	}
	for {
		answer, err := t.hear(q)
		if err != nil || answer.Choice == skip || answer.Value == skip {
			return draft, err
		}
		answered, err := draft.Answer(answer)
		refusal, refused := errors.AsType[*plan.Refusal](err)
		if !refused {
			return answered, err
		}
		t.say("  Try again: " + refusal.Reason + ".")
	}
}

// hear reads a choice, by number or by name, and then any value that it needs.
func (t *Terminal) hear(q plan.Question) (answer plan.Answer, err error) {
	answer = plan.Answer{ID: q.ID, Choice: q.Options[0].Value}
	if q.Kind != "text" {
		if answer.Choice, err = t.read("choice [" + q.Default + "]"); err != nil {
			return answer, err
		}
	}
	typed := cmp.Or(answer.Choice, q.Default)
	for i, option := range q.Options {
		if typed == strconv.Itoa(i+1) || strings.EqualFold(typed, option.Value) {
			answer.Choice = option.Value
			if option.NeedsValue {
				answer.Value, err = t.read("value")
			}
		}
	}
	return answer, err
}

func (t *Terminal) read(prompt string) (string, error) {
	_, _ = fmt.Fprint(t.out, prompt+"> ")
	line, err := t.lines.ReadString('\n')
	return strings.TrimSpace(line), err
}

func (t *Terminal) say(line string) { _, _ = fmt.Fprintln(t.out, filter.Harmless(line)) }
