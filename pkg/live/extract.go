package live

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"time"

	"github.com/adk/adk/pkg/engine"
	"github.com/adk/adk/pkg/internal/keys"
	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/live/internal/gemini"
	"github.com/adk/adk/pkg/spec"
)

const extractionTimeout = 20 * time.Second

// extraction is one run of an extractor. Its outcome may be read once done is closed.
type extraction struct {
	engine.Extraction
	outcome
	turn    *turn
	done    chan struct{}
	applied bool
}

func (a *Agent) canExtract() bool { return a.options.Extractor != nil || a.endpoint != nil }

// startExtraction runs an extractor beside the call. machine says what is already known.
func (a *Agent) startExtraction(ctx context.Context, due engine.Extraction, machine *engine.Machine) *extraction {
	known := map[string]any{}
	for _, rule := range keys.Promotions(due.Extractor) {
		if value, _ := machine.Lookup(rule.Key()); value != nil {
			known[rule.Field] = value
		}
	}
	x := &extraction{Extraction: due, done: make(chan struct{})}
	go func() {
		defer close(x.done)
		if x.result, x.err = a.runExtractor(ctx, Extraction{due, known}); x.err == nil {
			x.result, x.err = a.checkResult(due.Extractor, x.result)
		}
	}()
	return x
}

func (a *Agent) runExtractor(ctx context.Context, due Extraction) (any, error) {
	extractor := a.options.Extractor
	if extractor == nil {
		extractor = a.askGemini
	}
	return contain(ctx, extractionTimeout, func(ctx context.Context) (any, error) { return extractor(ctx, due) })
}

func (a *Agent) askGemini(ctx context.Context, due Extraction) (any, error) {
	models, getenv := cmp.Or(a.spec.Models, &spec.Models{}), a.options.Getenv
	return a.endpoint.Extract(ctx, gemini.Extraction{
		Model:       cmp.Or(due.Extractor.Model, models.Extraction, getenv("GEMINI_EXTRACTION_MODEL"), getenv("GEMINI_TEXT_MODEL"), gemini.DefaultExtractionModel),
		Instruction: due.Extractor.Instruction, Schema: due.Extractor.Schema, Window: due.Window, Known: due.Known,
		ThinkingBudget: *cmp.Or(models.ExtractionThinkingBudget, new(uint32)),
	})
}

var (
	modelName = regexp.MustCompile(`^(models/)?\w[\w.@-]*$`)
	modelPath = regexp.MustCompile(`^projects(/\w[\w.@:-]*)+$`)
)

// checkModelName judges a name that the spec gives. It becomes the path of a request that has the operator's credentials.
func (a *Agent) checkModelName(name string) error {
	switch {
	case name == "" || a.endpoint == nil || a.options.Extractor != nil || modelName.MatchString(name):
	case !modelPath.MatchString(name):
		return fmt.Errorf("the extraction model %q is %w: give a name such as %s", name, ErrNotAllowed, gemini.DefaultExtractionModel)
	case a.options.Sandbox:
		return fmt.Errorf("the extraction model %q is %w: in the sandbox, a spec cannot choose the project", name, ErrNotAllowed)
	}
	return nil
}

// withoutRequired lets any field be missing from a result, since the caller may not have said it yet.
func withoutRequired(schema any) any {
	root, isObject := schema.(map[string]any)
	if !isObject {
		return schema
	}
	root = maps.Clone(root)
	delete(root, "required")
	return root
}

// checkResult validates a result, in which null stands for a field that was not stated.
func (a *Agent) checkResult(extractor *spec.Extractor, result any) (any, error) {
	if fields, isObject := result.(map[string]any); isObject {
		fields = maps.Clone(fields)
		maps.DeleteFunc(fields, func(_ string, value any) bool { return value == nil })
		result = fields
	}
	if err := a.results[extractor.Origin].Validate(result); err != nil {
		return nil, fmt.Errorf("the result does not fit the schema: %w", err)
	}
	return result, nil
}

// checkGiven validates the results that an input gives. One that is wrong spoils them all.
func (a *Agent) checkGiven(extractors []spec.Extractor, given map[string]any) (valid map[string]any, err error) {
	valid = map[string]any{}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		i := slices.IndexFunc(extractors, func(e spec.Extractor) bool { return e.Name == name })
		if i < 0 {
			known := make([]any, len(extractors))
			for i := range extractors {
				known[i] = extractors[i].Name
			}
			return nil, fmt.Errorf("there is no extractor '%s' among %s", name, jsondoc.Compact(known))
		}
		if valid[name], err = a.checkResult(&extractors[i], given[name]); err != nil {
			return nil, fmt.Errorf("extraction '%s': %w", name, err)
		}
	}
	return valid, nil
}

// startExtractions returns the runs that a trigger calls for, starting those that are not under way.
func (f *flow) startExtractions(trigger string, t *turn) (runs []*extraction) {
	if !f.agent.canExtract() || !slices.ContainsFunc(f.agent.spec.Extract, func(e spec.Extractor) bool { return e.Trigger == trigger }) {
		return nil
	}
	for _, due := range f.program.Due(trigger, f.exchanges(t)) {
		x := f.extractions[due.Extractor]
		if x == nil || x.turn != t || !slices.Equal(x.Window, due.Window) || x.applied && x.err != nil {
			x = f.agent.startExtraction(f.ctx, due, f.machine)
			x.turn, f.extractions[due.Extractor] = t, x
		}
		runs = append(runs, x)
	}
	return runs
}

// extract waits for a trigger's extractors, and gives the machine their results. It reports whether all had one.
func (f *flow) extract(trigger string, t *turn) (understood bool) {
	results, understood := map[string]any{}, true
	for _, x := range f.startExtractions(trigger, t) {
		if x.applied {
			continue
		}
		f.await(func() { <-x.done })
		if x.applied = true; x.err == nil {
			results[x.Extractor.Name] = x.result
		} else if understood = false; f.ctx.Err() == nil {
			f.warn("extraction '%s': %v", x.Extractor.Name, x.err)
		}
	}
	if len(results) > 0 {
		f.apply("extraction", f.machine.Extracted(results))
	}
	if !understood {
		f.missSpeech()
	}
	return understood
}
