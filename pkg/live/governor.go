package live

import (
	"time"

	"github.com/adk/adk/pkg/spec"
)

// governor feeds a call to one machine (flow) or to a task runtime (skills).
type governor interface {
	start()
	restore(saved *snapshot) error
	set(values map[string]any) error
	command(command *spec.Command) error
	extracted(results map[string]any) error
	// spoke notes new speech in the open turn. It may be called in the middle of a step.
	spoke(t *turn)
	// invoke answers a request, or arranges for that.
	invoke(r *request, t *tool)
	endCalls(t *turn)
	interrupted()
	// speechCut means that the connection ended while the caller was speaking.
	speechCut()
	endGeneration(t *turn)
	endTurn(t *turn, counted bool)
	elapse(elapsed time.Duration)
	// busy means that the next input must wait.
	busy() bool
	guidance() guidance
	timing() spec.Timing
	status() Event
	// end returns what is unsettled.
	end() []string
}
