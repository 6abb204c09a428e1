package live

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/adk/adk/pkg/engine"
	"github.com/adk/adk/pkg/jsondoc"
)

// Invocation is a tool call, with the state in which it is made: the call's or, with skills, the task's.
// The ID is the model's or the operation's, and is empty for a resolver or a compensation.
type Invocation struct {
	ToolCall
	State map[string]any
}

// ToolFunc runs a tool. Its result may be anything that encoding/json marshals. If it fails when
// its work may have been done, the error must wrap ErrUnknownOutcome.
type ToolFunc func(ctx context.Context, call Invocation) (result any, err error)

// Extraction is an extractor that is due, with the turns that it must read.
type Extraction struct {
	engine.Extraction
	// Known holds the fields that already have a value.
	Known map[string]any
}

// Extractor fills an extractor's schema. The result may be anything that encoding/json marshals, and is then validated.
type Extractor func(ctx context.Context, extraction Extraction) (result any, err error)

// Memory keeps facts about one caller. Its methods may be called at the same time.
// It will gain no method: whatever a later release can use besides will be optional.
type Memory interface {
	// Recall answers the tool recall_context.
	Recall(ctx context.Context, args map[string]any) (result any, err error)
	// Manage answers the tool manage_memory, as docs/memory.md describes it. A "remember" effect
	// is that operation, and "list" and "forget" take back a value that turns out to be redacted.
	Manage(ctx context.Context, args map[string]any) (result any, err error)
	// Ingest draws facts from something that the caller said.
	Ingest(ctx context.Context, utterance string) error
	// Values returns the value of each predicate that has one.
	Values(ctx context.Context, predicates []string) (map[string]string, error)
}

// outcome is how a piece of work ended.
type outcome struct {
	result any
	err    error
}

// unfinished is the error of code that gave no usable answer, so nobody knows how far it came.
type unfinished struct{ error }

func (u unfinished) Unwrap() error { return u.error }

// contain runs the application's code, which may panic or ignore ctx, and returns its result as JSON.
func contain(ctx context.Context, limit time.Duration, work func(context.Context) (any, error)) (any, error) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	done := make(chan outcome, 1)
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				done <- outcome{err: unfinished{fmt.Errorf("panic: %v", cause)}}
			}
		}()
		result, err := work(ctx)
		if err == nil {
			if result, err = asJSON(result); err != nil {
				err = unfinished{err}
			}
		}
		done <- outcome{result, err}
	}()
	select {
	case o := <-done:
		if errors.Is(o.err, context.DeadlineExceeded) || errors.Is(o.err, context.Canceled) {
			o.err = unfinished{o.err}
		}
		return o.result, o.err
	case <-ctx.Done():
		return nil, unfinished{ctx.Err()}
	}
}

// asJSON gives any Go value the types that the engine compares.
func asJSON(value any) (any, error) {
	text, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	doc, err := jsondoc.Parse(text)
	if err != nil {
		return nil, err
	}
	return doc.Root.Value(), nil
}

// asObject is asJSON for a map. Nil gives an empty one.
func asObject(members map[string]any) (map[string]any, error) {
	if len(members) == 0 {
		return map[string]any{}, nil
	}
	value, err := asJSON(members)
	object, _ := value.(map[string]any)
	return object, err
}
