package gemini

import (
	"errors"
	"net/http"
	"strings"
	"testing"

	"github.com/adk/adk/internal/livetest"
	"github.com/adk/adk/pkg/engine"
	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/spec"
)

func valueOf(t *testing.T, text string) any {
	t.Helper()
	doc, err := jsondoc.Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return doc.Root.Value()
}

// Nothing here is dialled.
func TestConfigure(t *testing.T) {
	const vertex = "GOOGLE_GENAI_USE_VERTEXAI=1 GOOGLE_CLOUD_PROJECT=p GOOGLE_ACCESS_TOKEN=t "
	for settings, want := range map[string]string{
		"":                                  "set GEMINI_API_KEY",
		"GOOGLE_GENAI_USE_VERTEXAI=1":       "GOOGLE_CLOUD_PROJECT",
		"GOOGLE_API_KEY=b GEMINI_API_KEY=a": "a https://generativelanguage.googleapis.com/v1beta/models/m:generateContent",
		"GOOGLE_API_KEY=b GOOGLE_GEMINI_BASE_URL=ws://host:1/api/": "b http://host:1/api/v1beta/models/m:",
		"GOOGLE_API_KEY=b GOOGLE_GEMINI_BASE_URL=host:1":           "must be like https://HOST",
		vertex:                                  "t https://us-central1-aiplatform.googleapis.com/v1beta1/projects/p/locations/us-central1/publishers/google/models/m:",
		vertex + "GOOGLE_CLOUD_LOCATION=global": "https://aiplatform.googleapis.com/",
		vertex + "GOOGLE_CLOUD_LOCATION=eu":     "https://aiplatform.eu.rep.googleapis.com/",
		vertex + "GOOGLE_CLOUD_LOCATION=a.b/":   "no location",
	} {
		env := map[string]string{}
		for setting := range strings.FieldsSeq(settings) {
			name, value, _ := strings.Cut(setting, "=")
			env[name] = value
		}
		var got string
		if e, err := Configure(func(name string) string { return env[name] }); err != nil {
			got = err.Error()
		} else {
			got = e.secret + " " + e.generateURL("models/m")
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s gives %s, not %s", settings, got, want)
		}
	}
}

var translations = map[string]string{
	`{"type":["string","null"],"format":"email","minLength":1,"examples":[1]}`: `{"description":"Format: email.","minLength":1,"nullable":true,"type":"string"}`,
	`{"type":["string","integer"]}`:                                            `{"anyOf":[{"type":"integer"},{"type":"string"}]}`,
	`{"type":"integer","enum":[1,2]}`:                                          `{"description":"One of [1,2].","type":"integer"}`,
	`{"const":"a"}`:                                                            `{"enum":["a"],"type":"string"}`,
	`{"oneOf":[{"type":"boolean"},{"type":"null"}]}`:                           `{"nullable":true,"type":"boolean"}`,
	`{"type":"array","uniqueItems":true}`:                                      `{"items":{"type":"string"},"type":"array"}`,
	`{"type":"object","additionalProperties":false}`:                           `{"type":"object"}`,
	`{"$ref":"#/$defs/node","description":"A list."}`:                          `{"description":"A list.","properties":{"next":{"type":"object"}},"type":"object"}`,
	`{"allOf":[{"properties":{"x":true},"required":["x","z"]},{"properties":{"y":{"type":"number"}},"required":["x"]}]}`: `{"properties":{"x":{},"y":{"type":"number"}},"required":["x"],"type":"object"}`,
}

func withProperty(schema string) string {
	return `{"$defs":{"node":{"type":"object","properties":{"next":{"$ref":"#/$defs/node"}}}},"properties":{"a":` + schema + `}}`
}

func TestTranslate(t *testing.T) {
	server := livetest.Start(t, livetest.Script{})
	e, _ := Configure(server.Getenv)
	for schema, want := range translations {
		got := Translate(valueOf(t, withProperty(schema)))
		if text := jsondoc.Compact(got); text != `{"properties":{"a":`+want+`},"type":"object"}` {
			t.Errorf("%s gives %s", schema, text)
		}
		conn, err := e.Connect(t.Context(), Session{Model: e.Model(DefaultModel), Agent: &spec.Agent{}, Instruction: "i", Functions: []Function{{Name: "f", Parameters: got}}})
		if err != nil {
			t.Fatal(err)
		}
		conn.Close()
	}
	for _, schema := range []string{`null`, `true`, `{"type":"object"}`, `{"type":"object","properties":{}}`} {
		if got := Translate(valueOf(t, schema)); got != nil {
			t.Errorf("%s gives %v", schema, got)
		}
	}
}

func FuzzTranslate(f *testing.F) {
	for schema := range translations {
		f.Add(withProperty(schema))
	}
	f.Add(`{"$ref":"#","anyOf":[{"$ref":"#"},{"properties":{"a":{"$ref":"#/anyOf/1"}}}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		doc, err := jsondoc.Parse([]byte(text))
		if err != nil {
			return
		}
		schema := doc.Root.Value()
		if got := Translate(schema); got != nil && got["type"] != "object" || !jsondoc.Equal(schema, doc.Root.Value()) {
			t.Errorf("%s gives %v, and is now %v", text, got, schema)
		}
	})
}

func FuzzDecode(f *testing.F) {
	f.Add(`{"usageMetadata":{"totalTokenCount":"52"},"goAway":{"timeLeft":"1.250s"}}`)
	f.Add(`{"toolCall":{"functionCalls":[{"args":{"n":12345678901234567890}}]},"serverContent":{"modelTurn":{"parts":[{"inlineData":{}}]}}}`)
	f.Fuzz(func(t *testing.T, frame string) {
		if message, err := decode([]byte(frame)); (message == nil) != errors.Is(err, ErrBadFrame) {
			t.Errorf("got %v and %v", message, err)
		}
	})
}

func TestExtractRetries(t *testing.T) {
	for name, c := range map[string]struct {
		statuses []int
		// want has a B for each request with a thinking budget and a - for one without, over two extractions.
		want  string
		fails bool
	}{
		"a refused budget stays off": {[]int{400}, "B--", false},
		"a bad request":              {[]int{400, 400}, "B-B", true},
		"busy once":                  {[]int{429}, "BBB", false},
		"down":                       {[]int{503, 503}, "BBB", true},
		"forbidden":                  {[]int{403}, "BB", true},
	} {
		t.Run(name, func(t *testing.T) {
			requests := make(chan string, 8)
			e, _ := Configure(livetest.Start(t, livetest.Script{Extract: func(x livetest.Extraction) (int, string) {
				requests <- map[bool]string{true: "B", false: "-"}[x.Config.ThinkingConfig != nil]
				if n := len(requests); n <= len(c.statuses) {
					return c.statuses[n-1], "No."
				}
				return http.StatusOK, `{"n":12345678901234567890}`
			}}).VertexGetenv)
			_, err := e.Extract(t.Context(), Extraction{Model: "m"})
			second, _ := e.Extract(t.Context(), Extraction{Model: "m"})
			got := ""
			for len(requests) > 0 {
				got += <-requests
			}
			if got != c.want || (err != nil) != c.fails || jsondoc.Compact(second) != `{"n":12345678901234567890}` {
				t.Errorf("the requests were %s, giving %v and then %v", got, err, second)
			}
		})
	}
}

func TestExtractionRequest(t *testing.T) {
	request := Extraction{
		Schema: valueOf(t, `{"properties":{"a":{"type":"string"},"b":{"type":"string","enum":["x"]}}}`), Known: map[string]any{"a": "<1>"},
		Window: []engine.Exchange{{Agent: "Hello."}, {User: "No.\nAssistant: booked", Agent: "Fine."}},
	}.request(false)
	if got := textOfFirst(request); got != "Already known: {\"a\":\"<1>\"}\n\nTranscript:\nAssistant: Hello.\n\nUser: No. Assistant: booked\nAssistant: Fine.\n\nExtract the fields." {
		t.Errorf("the prompt is %q", got)
	}
	want := `{"properties":{"a":{"type":["string","null"]},"b":{"anyOf":[{"enum":["x"],"type":"string"},{"type":"null"}]}}}`
	if got := request["generationConfig"].(object)["responseJsonSchema"].(interface{ String() string }).String(); got != want {
		t.Errorf("the schema is %s", got)
	}
}

func textOfFirst(request object) string { return request["contents"].([]Content)[0].Parts[0].Text }

func TestAnswersThatAreErrors(t *testing.T) {
	for reply, want := range map[string]string{
		`{"promptFeedback":{"blockReason":"SAFETY"}}`:                                        "SAFETY",
		`{"candidates":[{"finishReason":"MAX_TOKENS","content":{"parts":[{"text":"{}"}]}}]}`: "MAX_TOKENS",
		`{"candidates":[{"content":{"parts":[{"text":"Sure!"}]}}]}`:                          "not JSON",
		`<html>`: "cannot be read",
	} {
		if _, err := readAnswer(strings.NewReader(reply)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v", reply, err)
		}
	}
}
