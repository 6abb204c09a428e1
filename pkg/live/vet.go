package live

import (
	"context"
	"errors"
	"fmt"
)

// vet applies what stands between any call and its binding, besides the engine.
func (c *call) vet(t *tool, call ToolCall, state func() map[string]any) error {
	if err := t.checkArgs(call.Args); err != nil {
		return err
	}
	return c.awaitGuard(call, state)
}

func (t *tool) checkArgs(args map[string]any) error {
	if err := t.accepts.Validate(args); err != nil {
		return fmt.Errorf("'%s' did not run, because its arguments are not valid: %w", t.Name, err)
	}
	return nil
}

// awaitGuard keeps listening while the guard thinks, so the caller may have cut in when it returns.
func (c *call) awaitGuard(call ToolCall, state func() map[string]any) (err error) {
	if c.agent.options.Guard != nil {
		invocation := Invocation{call, state()}
		c.await(func() { err = c.agent.askGuard(c.ctx, invocation) })
	}
	return err
}

func (a *Agent) askGuard(ctx context.Context, call Invocation) error {
	if a.options.Guard == nil {
		return nil
	}
	_, err := contain(ctx, a.options.ToolTimeout, func(ctx context.Context) (any, error) { return nil, a.options.Guard(ctx, call) })
	if errors.As(err, new(unfinished)) {
		return fmt.Errorf("'%s' did not run, because it could not be checked: %w", call.Name, err)
	}
	return err
}
