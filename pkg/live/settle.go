package live

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/adk/adk/pkg/internal/journal"
	"github.com/adk/adk/pkg/spec"
)

func (f *flow) markLost(a *attempt, cause error) {
	a.lost = true
	f.machine.ToolLost(a.Name)
	f.journal.Mark("tool", journal.ToolLost, map[string]any{"tool": a.Name, "id": a.ID, "error": cause.Error()})
}

// finish takes what a binding returned.
func (f *flow) finish(a *attempt, o outcome) {
	if a.stop(); a.settled {
		return
	}
	event := Event{Result: o.result}
	if o.err != nil {
		event = Event{Error: cmp.Or(o.err.Error(), "it failed"), Unknown: a.tool.commits && errors.Is(o.err, ErrUnknownOutcome)}
	}
	if event.Unknown {
		f.markLost(a, o.err)
	} else {
		f.settle(a, o)
	}
	f.answer(a.request, event, a.response(event))
}

func (a *attempt) response(event Event) any {
	if event.Unknown {
		event.Error += ". Do not call it again, and do not say that it worked or that it failed."
	}
	switch {
	case a.acknowledged && event.Error != "":
		return map[string]any{"status": "error", "tool": a.Name, "error": event.Error}
	case a.acknowledged:
		return map[string]any{"status": "completed", "tool": a.Name, "result": event.Result}
	case event.Error != "":
		return map[string]any{"error": event.Error}
	}
	return event.Result
}

// settle tells the machine an outcome that is certain.
func (f *flow) settle(a *attempt, o outcome) {
	a.settled = true
	delete(f.commits, a.Name)
	if o.err != nil {
		f.recordOutcome(a, o)
		if !errors.Is(o.err, ErrUnknownOutcome) {
			f.compensate(a)
		}
		f.apply(journal.ByEngine, f.machine.ToolFailed(a.Name))
		return
	}
	f.noteSecrets(map[string]any{"": o.result})
	writes := f.program.Writes(a.Name, o.result)
	if a.resultKey != "" {
		writes[a.resultKey] = o.result
	}
	f.journal.Write("tool", writes)
	f.recordOutcome(a, o)
	f.apply(journal.ByEngine, f.machine.ToolSucceeded(a.Name, writes))
	if a.tool.memory {
		f.consultMemory(nil)
	}
}

func (f *flow) recordOutcome(a *attempt, o outcome) {
	switch {
	case f.journal == nil:
	case o.err != nil:
		f.journal.Mark("tool", journal.ToolResult, map[string]any{"tool": a.Name, "id": a.ID, "ok": false, "error": o.err.Error()})
	default:
		f.journal.Mark("tool", journal.ToolResult, map[string]any{"tool": a.Name, "id": a.ID, "ok": true, "result": o.result})
	}
}

func (f *flow) reconcile(a *attempt, known *spec.Outcome) {
	a.stop()
	o, event := outcome{result: known.Result}, Event{Result: known.Result}
	if known.Status == "failed" {
		event = Event{Error: cmp.Or(known.Error, "it failed")}
		o = outcome{err: errors.New(event.Error)}
	}
	f.settle(a, o)
	a.cancelled = true // the model has had its one answer, or wants none, so this reaches it as context
	f.answer(a.request, event, a.response(event))
}

func (f *flow) compensate(a *attempt) {
	name := f.program.Compensation(a.Name)
	if name == "" {
		return
	}
	err := errors.New("its arguments held a redacted value, which the snapshot left out")
	if a.Args != nil {
		_, err = f.callUnasked(name, a.Args)
	}
	if err != nil {
		f.emit(Event{Type: EventError, Message: fmt.Sprintf("compensating for '%s' with '%s': %v", a.Name, name, err)})
		return
	}
	f.apply("compensation", f.machine.Compensated(a.Name))
}

// command takes the one command that needs no task. Its operation is a call's id, or the tool's name.
func (f *flow) command(command *spec.Command) error {
	if command.Action != "reconcile" {
		return fmt.Errorf("the command '%s' needs a spec with skills", command.Action)
	}
	if command.Outcome == nil || command.Outcome.Status != "succeeded" && command.Outcome.Status != "failed" {
		return errors.New("an outcome must have the status 'succeeded' or 'failed'")
	}
	a, err := f.findLost(command.Operation)
	if err == nil {
		f.reconcile(a, command.Outcome)
	}
	return err
}

// findLost never guesses. Each connection and each resumption may number its calls afresh, so only a name is unique.
func (f *flow) findLost(operation string) (*attempt, error) {
	found := f.commits[operation]
	if found == nil {
		for _, a := range f.commits {
			if a.ID == operation && found != nil {
				return nil, fmt.Errorf("several calls have the id '%s': give the tool's name instead", operation)
			} else if a.ID == operation {
				found = a
			}
		}
	}
	if found == nil || !found.lost {
		return nil, fmt.Errorf("only an unknown outcome can be reconciled, and '%s' has none", operation)
	}
	return found, nil
}
