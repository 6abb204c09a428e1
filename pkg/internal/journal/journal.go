// Package journal is the record of a call: a line of JSON for each change of state and for each
// thing that happened to the engine. docs/run.md describes the format.
package journal

import (
	"bufio"
	"io"
	"maps"
	"slices"
	"time"

	"github.com/adk/adk/internal/plainjson"
	"github.com/adk/adk/pkg/jsondoc"
)

// The keys of entries that mark an event instead of a write.
const (
	// Turn has the stages that are active after a turn.
	Turn = "flow:active"
	// Latch has the stages that are active after some completed between turns.
	Latch       = "flow:latch"
	Interrupted = "flow:interrupted"
	// Resumed begins the record of a call that goes on from a snapshot.
	Resumed = "session:resumed"
	// ToolCall and ToolDenied have the tool, id and args. ToolResult has tool, id, ok, and result or error.
	ToolCall   = "flow:tool_call"
	ToolDenied = "flow:tool_denied"
	ToolResult = "flow:tool_result"
	// ToolLost is a call whose outcome is not known.
	ToolLost = "flow:tool_lost"
	// TaskStep has a step of a task scenario, and TaskExtraction the results of the extractors that one made due.
	TaskStep       = "task:step"
	TaskExtraction = "task:extraction"
	// TaskExtractionErrors has the messages of those that failed.
	TaskExtractionErrors = "task:extraction_errors"
)

// Origins that change how an entry replays. Any other names who wrote, such as "tool".
const (
	// ByEngine marks a write that follows from the entries before it.
	ByEngine = "engine"
	// ByRuntime marks a refusal that the flow had no part in, such as for bad arguments.
	ByRuntime = "runtime"
	// Uncounted marks a turn that brought no stage nearer to escalation.
	Uncounted = "uncounted"
)

// Entry is one line.
type Entry struct {
	Sequence uint64 `json:"sequence"`
	Key      string `json:"key"`
	Old      any    `json:"old"`
	New      any    `json:"new"`
	// Null tells a stored null from a removal, which also has no New.
	Null        bool   `json:"null,omitempty"`
	Origin      string `json:"origin"`
	TimestampMS int64  `json:"timestamp_ms"`
}

// Writer records one call. A nil Writer records nothing.
type Writer struct {
	out      *bufio.Writer
	state    map[string]any
	sequence uint64
	mask     *Mask
	pending  []Entry
}

// NewWriter returns a Writer that masks the values of the keys and members for which redacts,
// which may be nil, is true.
func NewWriter(out io.Writer, redacts func(name string) bool) *Writer {
	w := &Writer{out: bufio.NewWriter(out), state: map[string]any{}}
	if redacts != nil {
		w.mask = NewMask(redacts)
	}
	return w
}

// Mark records an event.
func (w *Writer) Mark(origin, key string, value any) {
	if w != nil {
		w.add(Entry{Origin: origin, Key: key, New: value})
	}
}

// Write records each of the values that is new.
func (w *Writer) Write(origin string, values map[string]any) {
	if w == nil {
		return
	}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		if old, had := w.state[key]; !had || !jsondoc.Equal(old, values[key]) {
			w.state[key] = values[key]
			w.add(Entry{Origin: origin, Key: key, Old: old, New: values[key], Null: values[key] == nil})
		}
	}
}

// State records how the whole state differs from what has been recorded.
func (w *Writer) State(origin string, state map[string]any) {
	w.Write(origin, state)
	if w == nil || len(w.state) == len(state) {
		return
	}
	for _, key := range slices.Sorted(maps.Keys(w.state)) {
		if _, kept := state[key]; !kept {
			w.add(Entry{Origin: origin, Key: key, Old: w.state[key]})
			delete(w.state, key)
		}
	}
}

func (w *Writer) add(entry Entry) {
	w.sequence++
	entry.Sequence, entry.TimestampMS = w.sequence, time.Now().UnixMilli()
	w.pending = append(w.pending, entry)
}

// Flush writes what has been recorded. While a turn is open and there is something to mask, it
// waits: a tool may be given a value before the turn's extraction shows it to be a secret.
func (w *Writer) Flush(turnIsOpen bool) error {
	if w == nil || len(w.pending) == 0 || turnIsOpen && w.mask != nil {
		return nil
	}
	if w.mask != nil {
		w.mask.apply(w.pending)
	}
	encoder := plainjson.NewEncoder(w.out)
	for _, entry := range w.pending {
		if err := encoder.Encode(entry); err != nil {
			return err
		}
	}
	w.pending = nil
	return w.out.Flush()
}
