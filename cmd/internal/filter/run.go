package filter

import (
	"bufio"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"github.com/adk/adk/internal/jq"
)

// Run is one execution of a command. Its printing methods are safe for concurrent use.
type Run struct {
	// Context gives the flags' values. The operands are not in it.
	*cli.Context
	Operands []string
	// Variables are those of --arg and --argjson, for a command's own jq programs.
	Variables map[string]any

	name         string
	path         []string
	format       Format
	program      *jq.Program
	indent       bool
	colour       bool
	terminal     bool // on stdout
	showProgress bool
	stdinClaimed bool

	mu           sync.Mutex
	stdout       *bufio.Writer
	status       status
	exitZero     bool
	results      []any   // for a Whole format
	errs         []error // for a Whole format
	progressAt   time.Time
	progressOpen bool
}

func newRun(name string) *Run {
	return &Run{
		name: name, stdout: bufio.NewWriterSize(os.Stdout, chunkSize),
		terminal: isTerminal(os.Stdout), showProgress: isTerminal(os.Stderr), progressAt: time.Now(),
	}
}

// PrintToStderr leaves stdout to the command, for bytes that are not results. Call it before printing.
func (r *Run) PrintToStderr() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.stdout.Reset(os.Stderr)
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

func (r *Run) configure(command *Command, variables map[string]any) (err error) {
	r.Variables, r.exitZero = variables, r.Bool("exit-zero")
	name := r.String("format")
	format, known := command.format(name)
	switch {
	case !known:
		return Usagef("unknown format %q; choose one of %s", name, strings.Join(command.formatNames(), ", "))
	case name != "json" && r.Bool("json"):
		return Usagef("--json contradicts --format %s", name)
	case name != "json" && r.IsSet("jq"):
		return Usagef("--jq works on JSON, not on --format %s", name)
	case r.IsSet("jq"):
		if r.program, err = jq.Compile(r.String("jq"), variables); err != nil {
			return Usagef("--jq: %w", err)
		}
	}
	r.format = format
	r.indent = r.terminal || name == "text"
	r.colour = r.terminal && name == "text" && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	return nil
}

// usage prints the command's help to stderr, and returns reason as bad usage.
func (r *Run) usage(reason string) error {
	r.App.Writer = os.Stderr
	if len(r.path) == 1 {
		_ = cli.ShowAppHelp(r.Context)
	} else {
		cli.HelpPrinter(os.Stderr, cli.CommandHelpTemplate, r.Command)
	}
	return Usagef("%s", reason)
}

// Print writes one result now. See Out.Print.
func (r *Run) Print(result any) { r.now(func(out *Out) { out.Print(result) }) }

// Fail makes the exit status 1.
func (r *Run) Fail() { r.now((*Out).Fail) }

// Notef writes a line to stderr. See Out.Notef.
func (r *Run) Notef(format string, args ...any) { r.now(func(out *Out) { out.Notef(format, args...) }) }

// Report prints an error and sets the exit status, as returning it would.
func (r *Run) Report(err error) { r.now(func(out *Out) { out.Report(err) }) }

func (r *Run) now(write func(*Out)) {
	out := Out{run: r}
	write(&out)
	r.commit(&out)
	r.flush()
}

// Progressf shows a passing line on stderr, if that is a terminal. Call it as
// often as you like: it draws a few times a second, and not at all in a short run.
func (r *Run) Progressf(format string, args ...any) {
	const interval = 250 * time.Millisecond
	if !r.showProgress {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if time.Since(r.progressAt) >= interval {
		r.progressAt, r.progressOpen = time.Now(), true
		fmt.Fprint(os.Stderr, eraseLine, Harmless(fmt.Sprintf(format, args...)))
	}
}

const eraseLine = "\r\x1b[K"

func (r *Run) clearProgress() {
	if r.progressOpen {
		r.progressOpen = false
		fmt.Fprint(os.Stderr, eraseLine)
	}
}

// commit hands what an Out has gathered to the streams.
func (r *Run) commit(out *Out) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.status |= out.status
	if r.format.whole != nil {
		r.results, r.errs = append(r.results, out.results...), append(r.errs, out.errs...)
	}
	if r.terminal && out.stdout.Len() > 0 {
		r.clearProgress()
	}
	_, err := r.stdout.Write(out.stdout.Bytes())
	if err == nil && (r.terminal || len(out.stderr) > 0) {
		err = r.stdout.Flush()
	}
	r.exitOnWriteError(err)
	if len(out.stderr) > 0 {
		r.clearProgress()
		_, _ = os.Stderr.Write(out.stderr)
	}
}

func (r *Run) flush() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.exitOnWriteError(r.stdout.Flush())
}

// A closed pipe never gets here: the Go runtime ends the process with SIGPIPE.
func (r *Run) exitOnWriteError(err error) {
	if err != nil {
		fmt.Fprintf(os.Stderr, "%s: %v\n", r.name, pathError("cannot write the output", err))
		r.status |= unfinished
		os.Exit(r.status.code(r.exitZero))
	}
}

func (r *Run) finish() int {
	if r.format.whole != nil && r.status&badUsage == 0 {
		r.now(func(out *Out) {
			if err := r.format.whole(&out.stdout, r.results, r.errs); err != nil {
				out.Report(err)
			}
		})
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.clearProgress()
	if r.status&badUsage != 0 {
		fmt.Fprintf(os.Stderr, "Try '%s --help'.\n", strings.Join(r.path, " "))
	}
	return r.status.code(r.exitZero)
}
