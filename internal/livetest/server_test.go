package livetest

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/coder/websocket"
	"google.golang.org/genai"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Google's own client is the authority on what the server should take and send.
func TestGooglesClientHoldsACall(t *testing.T) {
	server := Start(t, Script{
		Reply: func(s *Session, heard string) {
			s.Say(fmt.Sprint("It is ", s.Call("weather", `{"city":"`+heard+`"}`)["sky"]))
		},
		Extract: func(x Extraction) (int, string) { return http.StatusOK, `{"model":"` + x.Model + `"}` },
	})
	connect := func(url string) *genai.Client {
		return must(genai.NewClient(t.Context(), &genai.ClientConfig{
			APIKey: Secret, Backend: genai.BackendGeminiAPI, HTTPOptions: genai.HTTPOptions{BaseURL: url, APIVersion: "v1beta"},
		}))
	}
	session := must(connect(strings.Replace(server.URL, "http", "ws", 1)).Live.Connect(t.Context(), "gemini-3.8-live", &genai.LiveConnectConfig{
		ResponseModalities: []genai.Modality{genai.ModalityAudio}, SessionResumption: &genai.SessionResumptionConfig{},
		OutputAudioTranscription: &genai.AudioTranscriptionConfig{},
		Tools: []*genai.Tool{{FunctionDeclarations: []*genai.FunctionDeclaration{{
			Name: "weather", Parameters: &genai.Schema{Type: genai.TypeObject, Properties: map[string]*genai.Schema{"city": {Type: genai.TypeString}}},
		}}}},
	}))
	defer session.Close()
	must(0, session.SendRealtimeInput(genai.LiveRealtimeInput{Audio: &genai.Blob{MIMEType: "audio/pcm;rate=16000", Data: []byte{0, 0}}}))
	must(0, session.SendClientContent(genai.LiveClientContentInput{Turns: genai.Text("Oslo")}))
	said, handle := "", ""
	for handle == "" {
		switch m := must(session.Receive()); {
		case m.ToolCall != nil:
			call := m.ToolCall.FunctionCalls[0]
			must(0, session.SendToolResponse(genai.LiveToolResponseInput{FunctionResponses: []*genai.FunctionResponse{
				{ID: call.ID, Name: call.Name, Response: map[string]any{"sky": fmt.Sprint("clear in ", call.Args["city"])}},
			}}))
		case m.ServerContent != nil && m.ServerContent.OutputTranscription != nil:
			said += m.ServerContent.OutputTranscription.Text
		case m.SessionResumptionUpdate != nil:
			handle = m.SessionResumptionUpdate.NewHandle
		}
	}
	if said != "It is clear in Oslo" {
		t.Errorf("the model said %q", said)
	}
	if text := must(connect(server.URL).Models.GenerateContent(t.Context(), "flash", genai.Text("Hello"), nil)).Text(); text != `{"model":"flash"}` {
		t.Errorf("generateContent gave %q", text)
	}
}

type counting struct {
	testing.TB
	errors atomic.Int32
}

func (c *counting) Errorf(string, ...any) { c.errors.Add(1) }

func TestBreachesCloseTheConnection(t *testing.T) {
	setup := func(model, more string) string {
		return `{"setup":{"model":"models/` + model + `","generationConfig":{"responseModalities":["AUDIO"]}` + more + `}}`
	}
	parameter := func(schema string) string {
		return setup("m", `,"tools":[{"functionDeclarations":[{"name":"f","parameters":{"type":"object","properties":{"a":`+schema+`}}}]}]`)
	}
	good := setup("gemini-3.1-flash-live-preview", "")
	for name, frames := range map[string][]string{
		"text replies":         {strings.Replace(good, "AUDIO", "TEXT", 1)},
		"an unknown field":     {setup("m", `,"colour":1`)},
		"a field's case":       {setup("m", `,"SessionResumption":{}`)},
		"proactivity":          {setup("m", `,"proactivity":{}`)},
		"no thinking level":    {setup("gemini-3.8-live-extended-thinking", "")},
		"a type array":         {parameter(`{"type":["string","null"]}`)},
		"additionalProperties": {parameter(`{"type":"object","additionalProperties":false}`)},
		"no setup":             {`{"clientContent":{}}`},
		"a second setup":       {good, good},
		"a system turn":        {good, `{"clientContent":{"turns":[{"role":"system","parts":[{"text":"x"}]}]}}`},
		"an early update":      {good, `{"contextUpdate":{}}`},
		"an unasked answer":    {good, `{"toolResponse":{"functionResponses":[{"id":"1","name":"f","response":{"a":1}}]}}`},
		"manual activity":      {good, `{"realtimeInput":{"activityStart":{}}}`},
	} {
		t.Run(name, func(t *testing.T) {
			watched := &counting{TB: t}
			socket, _, err := websocket.Dial(t.Context(), Start(watched, Script{}).URL+googlePath, &websocket.DialOptions{HTTPHeader: http.Header{"X-Goog-Api-Key": {Secret}}})
			for _, frame := range frames {
				must(0, socket.Write(t.Context(), websocket.MessageText, []byte(frame)))
			}
			for err == nil {
				_, _, err = socket.Read(t.Context())
			}
			if websocket.CloseStatus(err) != websocket.StatusInvalidFramePayloadData || watched.errors.Load() != 1 {
				t.Errorf("closed with %v, after %d errors", err, watched.errors.Load())
			}
		})
	}
}
