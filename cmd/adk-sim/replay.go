package main

import (
	"errors"
	"iter"
	"regexp"
	"slices"
	"sync/atomic"

	"github.com/adk/adk/cmd/internal/filter"
	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/sim"
)

// result is a verdict, with the file that its lines refer to.
type result struct {
	sim.Result
	// Against tells apart the results of a scenario file that several specs share.
	Against string `json:"against,omitempty"`
	file    string
}

// output is a filter.Run or a filter.Out.
type output interface {
	Print(result any)
	Fail()
	Notef(format string, args ...any)
}

type replayer struct {
	run            *filter.Run
	only           *regexp.Regexp
	allowEmpty     bool
	passed, failed atomic.Int64
}

func replay(run *filter.Run) (err error) {
	r := &replayer{run: run, allowEmpty: run.Bool("allow-empty")}
	if run.IsSet("run") {
		if r.only, err = regexp.Compile(run.String("run")); err != nil {
			return filter.Usagef("--run: %w", err)
		}
	}
	if scripts := run.StringSlice("scripts"); len(scripts) > 0 {
		err = r.scripts(scripts)
	} else {
		err = r.operands()
	}
	if err != nil {
		return err
	}
	passed, failed := r.passed.Load(), r.failed.Load()
	if r.only != nil && passed+failed == 0 {
		run.Report(filter.Problemf("no script's name matches --run %q", r.only))
	}
	run.Notef("%d passed, %d failed", passed, failed)
	return nil
}

// operands replays files and directories in order. Files that stand together share the cores.
func (r *replayer) operands() error {
	if len(r.run.Operands) == 0 {
		return r.run.EachSpec(nil, r.ownScripts)
	}
	var files []string
	flush := func() (err error) {
		if len(files) > 0 {
			files, err = nil, r.run.EachSpec(files, r.ownScripts)
		}
		return err
	}
	for found := range search(r.run.Operands) {
		if found.err == nil && found.scenarios == nil {
			files = append(files, found.spec)
		} else if err := flush(); err != nil {
			return err
		} else if err := r.pair(found); err != nil {
			r.run.Report(err)
		}
	}
	return flush()
}

func (r *replayer) ownScripts(in *filter.Input, out *filter.Out) error {
	if in.Syntax != nil {
		r.print(out, in, sim.NotJSON(sim.KindSpec, in.Syntax))
		return nil
	}
	suite := sim.Load(in.Doc)
	cases := suite.Cases()
	if len(cases) == 0 && !r.allowEmpty && r.only == nil {
		r.print(out, in, sim.Failed(sim.KindSpec, suite.Report().Agent.Name,
			"the spec has no tests or scenarios; add one, use --scripts or a directory for scripts in other files, or pass --allow-empty"))
	}
	for _, c := range cases {
		r.play(out, in, suite, c, "")
	}
	return nil
}

// scripts replays streams of scripts against the only spec.
func (r *replayer) scripts(files []string) error {
	path, err := specOperand(r.run.Operands, "--scripts")
	if err != nil {
		return err
	}
	if path == filter.Stdin && slices.Contains(files, filter.Stdin) {
		return filter.Usagef("SPEC and --scripts cannot both come from stdin")
	}
	_, suite, err := r.load(path)
	if suite == nil {
		return err
	}
	return r.stream(suite, files, func(string) string { return "" })
}

// pair replays a spec that was found in a directory, and then its scenario files.
func (r *replayer) pair(found pair) error {
	if found.err != nil {
		return found.err
	}
	if found.spec == "" {
		path := found.scenarios[0]
		r.print(r.run, &filter.Input{Source: path, Path: path}, sim.Failed(sim.KindSpec, "", "this scenario file has no spec; it needs "+specFor(path)+" beside it"))
		return nil
	}
	in, suite, err := r.load(found.spec)
	if suite == nil {
		return err
	}
	for _, c := range suite.Cases() {
		r.play(r.run, in, suite, c, "")
	}
	return r.stream(suite, found.scenarios, func(scenario string) string {
		if found.shared[scenario] {
			return found.spec
		}
		return ""
	})
}

// load reads one spec. If it is not valid, load prints that as a result and returns no suite.
func (r *replayer) load(path string) (*filter.Input, *sim.Suite, error) {
	in, err := r.run.One(path)
	if syntax, ok := errors.AsType[*jsondoc.SyntaxError](err); ok && !syntax.Limit {
		r.print(r.run, &filter.Input{Source: path, Path: path}, sim.NotJSON(sim.KindSpec, syntax))
		return nil, nil, nil
	} else if err != nil {
		return nil, nil, err
	}
	suite := sim.Load(in.Doc)
	if !suite.Report().Valid {
		r.print(r.run, in, suite.Replay()[0])
		return nil, nil, nil
	}
	return in, suite, nil
}

func (r *replayer) stream(suite *sim.Suite, files []string, against func(file string) string) error {
	return r.run.Each(files, func(in *filter.Input, out *filter.Out) error {
		if in.Syntax != nil {
			r.print(out, in, sim.NotJSON(sim.KindScenario, in.Syntax))
			return nil
		}
		for script := range entries(in.Doc) {
			r.play(out, in, suite, sim.Read(script), against(in.Path))
		}
		return nil
	})
}

// entries yields the elements of an array, such as a spec's "tests", or else the value itself.
// An empty array is yielded whole, so that it fails rather than passes with nothing tried.
func entries(doc *jsondoc.Document) iter.Seq[*jsondoc.Document] {
	return func(yield func(*jsondoc.Document) bool) {
		if doc.Root.Kind != jsondoc.Array || len(doc.Root.Children) == 0 {
			yield(doc)
			return
		}
		for _, element := range doc.Root.Children {
			if !yield(doc.Sub(element)) {
				return
			}
		}
	}
}

// play runs a case, unless --run leaves it out. That never hides one which could not be read.
func (r *replayer) play(out output, in *filter.Input, suite *sim.Suite, c sim.Case, against string) {
	if r.only != nil && !r.only.MatchString(c.Name) && !c.Broken() {
		return
	}
	r.count(out, result{suite.Run(c), against, in.Path}, in.Source)
	for _, warning := range suite.Warnings(c) {
		out.Notef("adk-sim: warning: %s: %s", in.Path, warning)
	}
}

func (r *replayer) print(out output, in *filter.Input, verdict sim.Result) {
	r.count(out, result{Result: verdict, file: in.Path}, in.Source)
}

func (r *replayer) count(out output, verdict result, source string) {
	verdict.Source = source
	if verdict.Passed {
		r.passed.Add(1)
	} else {
		r.failed.Add(1)
		out.Fail()
	}
	out.Print(verdict)
}

// specOperand returns the one spec that what, a flag or a command, works on.
func specOperand(operands []string, what string) (string, error) {
	switch {
	case len(operands) == 0:
		return filter.Stdin, nil
	case len(operands) > 1:
		return "", filter.Usagef("%s takes one spec", what)
	case isDirectory(operands[0]):
		return "", filter.Usagef("%s takes one spec, and %s is a directory", what, operands[0])
	}
	return operands[0], nil
}
