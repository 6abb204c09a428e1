package main

import (
	"github.com/urfave/cli/v2"

	"github.com/adk/adk/cmd/internal/filter"
	"github.com/adk/adk/pkg/live"
)

var callCommand = &filter.Command{
	Name:    "call",
	Summary: "run one tool through its real binding",
	Description: "No gate is asked, so a tool that commits really does. ARGS is an object: inline JSON, a file, or -.\n" +
		"A skill's tool is SKILL__TOOL. Exits 1 if the tool fails.",
	Operands: "SPEC TOOL [ARGS]",
	Examples: []string{
		`adk-run call agent.json quote_repair '{"problem":"flat tyre"}'`,
		`adk-run call agent.json find_order --state '{"customer":"C-7"}' --allow-env ORDERS_TOKEN --jq .result`,
	},
	Flags:   append(agentFlags(), &cli.StringFlag{Name: "state", Usage: "start from the state `OBJECT`, given as ARGS is"}),
	Formats: []filter.Format{filter.Lines("text", printReport)},
	Action:  callTool,
}

func callTool(run *filter.Run) error {
	source, operands, err := specSource(run)
	if err != nil {
		return err
	}
	if len(operands) < 1 || len(operands) > 2 {
		return filter.Usagef("give a spec, a tool's name and, if it takes any, its arguments")
	}
	args, state := map[string]any{}, map[string]any{}
	if len(operands) == 2 {
		args, err = readObject(run, "ARGS", operands[1])
	}
	if err == nil && run.IsSet("state") {
		state, err = readObject(run, "--state", run.String("state"))
	}
	if err != nil {
		return err
	}
	ctx, stop := interruptible()
	defer stop()
	agent, err := source.open(ctx, run, live.StreamModel)
	if err != nil {
		return err
	}
	defer agent.Close()
	for _, warning := range agent.Warnings() {
		run.Notef("%s", warning)
	}
	report, err := agent.CallTool(ctx, live.Invocation{ToolCall: live.ToolCall{Name: operands[0], Args: args}, State: state})
	if err != nil {
		return filter.Problemf("%w", err)
	}
	if !report.OK {
		run.Fail()
	}
	run.Print(report)
	return nil
}

func readObject(run *filter.Run, name, operand string) (map[string]any, error) {
	values, err := run.Batch(name, operand)
	if err != nil {
		return nil, err
	}
	object, ok := values[0].Doc.Root.Value().(map[string]any)
	if !ok || len(values) > 1 {
		return nil, filter.Problemf("%s must be one JSON object", name)
	}
	return object, nil
}
