package spec

// Tool is a function that the model may call.
type Tool struct {
	Origin
	Name           string         `spec:"name,required" doc:"The function's name."`
	Description    string         `spec:"description" doc:"Tells the model what the tool does and when to call it."`
	Parameters     any            `spec:"parameters" doc:"A JSON Schema of the arguments."`
	Returns        any            `spec:"returns" doc:"A JSON Schema of the result, for people. It is not enforced."`
	Response       any            `spec:"response" doc:"The result while the tool is a mock. {\"ok\":true} unless given."`
	SetState       map[string]any `spec:"set_state" ref:"key" doc:"Values written to state after a successful call."`
	SaveResponseAs string         `spec:"save_response_as,nullable" ref:"key" doc:"The state key that receives the whole result."`
	HTTP           *HTTP          `spec:"http" doc:"Runs the tool as an HTTP request."`
	MCP            string         `spec:"mcp,nullable" doc:"Runs the tool of the same name on this MCP server, a command or a URL."`
	Background     bool           `spec:"background" doc:"Lets the model go on talking while the tool runs."`
	Scheduling     string         `spec:"scheduling,nullable" enum:"interrupt,when_idle,silent" doc:"How a background result reaches the model. Implies background."`
}

// MockResult is what the tool returns when it has no binding.
func (t *Tool) MockResult() any {
	if t.Response == nil {
		return map[string]any{"ok": true}
	}
	return t.Response
}

// HTTP binds a tool to a request. {args.NAME}, {state.KEY} and {env.NAME} are filled in.
type HTTP struct {
	Origin
	Method  string            `spec:"method" default:"GET" doc:"The request method."`
	URL     string            `spec:"url,required" doc:"The URL. {args.NAME}, {state.KEY} and {env.NAME} are filled in and escaped."`
	Headers map[string]string `spec:"headers" doc:"Request headers. Their values take placeholders."`
	Body    any               `spec:"body" doc:"A JSON body, whose strings take placeholders. Without it, POST, PUT and PATCH send the arguments."`
}
