package engine_test

import (
	"fmt"
	"testing"
)

func stages(main string, rest ...string) string {
	text := `{"name":"c","stages":[` + main + `]`
	for _, member := range rest {
		text += "," + member
	}
	return text + "}"
}

const booking = `{"id":"ask","collect":["n"],"next":[{"to":"pay","when":{"captured":["n"]}}]},
	{"id":"pay","commit":{"tool":"charge","when":{"all":[{"is_true":"yes"},{"is_set":"n"},{"not":{"is_true":"hold"}}]}},
		"next":[{"to":"bye","when":{"called_ok":"charge"}}]},
	{"id":"bye","terminal":true,"say":"Bye."}`

func digression(resume, stageList string) string {
	return fmt.Sprintf(`"require":["bye"],"overlays":[{"name":"d","trigger":{"is_true":"side"},"resume":%q,"stages":[%s]}]`, resume, stageList)
}

func TestLowering(t *testing.T) {
	const merge = `{"id":"a","next":[{"to":"c","when":{"is_true":"a"}}]},{"id":"b","next":[{"to":"c","when":{"is_true":"b"}}]},{"id":"c",%s"collect":["z"]}`
	tell(t, []story{
		{"a merge waits for both", stages(fmt.Sprintf(merge, "")), `set a; turn; active b; explain c 'c' comes after 'b', which is active and waiting: 'b' must be true (found <absent>)`},
		{"join any", stages(fmt.Sprintf(merge, `"join":"any",`)), `set b; turn; active a c; set b=false; active a`},
		{"done with nowhere to go", stages(`{"id":"a","collect":["x"],"allow":["t"],"next":[{"to":"b","when":{"is_true":"y"}}]},{"id":"b","terminal":true}`),
			`set x=1; turn; active; admits u; explain b 'b' has not opened: 'y' must be true (found <absent>)`},
		{"a resolver's slot is collected", stages(`{"id":"a","collect":["x"],"resolve":[{"slot":"y"}]}`), `set x=1; turn; explain a 'a' is active and waiting: 'y' must be known`},
		{"a terminal stage skips its verbatim", stages(`{"id":"a","terminal":true,"verbatim":"Hello."}`), `turn; done a`},
		{"a main terminal is not sent", stages(booking), `set n=1; set yes; turn; ok charge; done ask bye pay; steers; admits u; refuses charge already run`},
	})
}

func TestCorrections(t *testing.T) {
	changed := func(from, to, want string) story {
		return story{from + " to " + to, stages(booking), fmt.Sprintf(`set n=%s; turn; set yes; set n=%s; turn; state yes %s`, from, to, want)}
	}
	tell(t, []story{
		changed(`4`, `"4"`, "true"), changed(`"7 pm"`, `"7PM."`, "true"), changed(`{"a":["X"]}`, `{"a":["x"]}`, "true"), changed(`" +04.0"`, `4`, "true"),
		changed(`"1.5"`, `"15"`, "absent"), changed(`"1 . 5"`, `"15"`, "absent"), changed(`4`, `null`, "absent"), changed(`0`, `""`, "absent"),
		changed(`"A+"`, `"A-"`, "absent"), changed(`"-5 EUR"`, `"5 EUR"`, "absent"), changed(`"Anne-Marie"`, `"anne marie"`, "true"),
		changed(`4000123412341234567`, `4000123412341234568`, "absent"), changed(`"कि"`, `"की"`, "absent"),
		{"refused before the turn notices", stages(booking), `set n=1; turn; set yes; admits charge; set n=2; refuses charge 'n' has changed; set n=1; admits charge`},
		{"removed, then new", stages(booking), `set n=1; turn; set yes; remove n; turn; set n=2; turn; state yes true`},
		{"the yes goes, but no slot or veto", stages(booking), `set n=1; turn; set yes; set hold=false; set n=2; turn; state yes absent; state hold false; state n 2; done ask; state correction:n false`},
		{"a commit can run again after a new yes", stages(booking), `set n=1; set yes; turn; ok charge; set n=2; turn; active pay; refuses charge; set yes; admits charge`},
		{"in a digression", stages(booking, digression("previous", `{"id":"q","collect":["q"]}`)),
			`set n=1; set yes; turn; ok charge; set side; turn; set n=2; turn; state yes absent; state correction:n true; set q=1; remove side; turn; turn; active pay`},
		{"a reopened stage asks for its yes again", stages(`{"id":"a","collect":["sum"]},{"id":"b","after":["a"],"collect":["yes"]},
			{"id":"c","after":["b"],"done":{"called_ok":"t"},"commit":{"tool":"t","when":{"is_true":"yes"}}}`),
			`set sum=1; turn; set yes=false; turn; set yes; turn; admits t; set sum=900; refuses t; turn; active b; state yes absent; set yes; turn; admits t`},
		{"a stage that collects its own yes", stages(`{"id":"a","collect":["sum","yes"],"done":{"called_ok":"t"},"commit":{"tool":"t","when":{"is_true":"yes"}}}`),
			`set sum=1; set yes=false; turn; set yes; admits t; turn; admits t; set sum=2; refuses t; turn; state yes absent`},
	})
}

func TestDigressions(t *testing.T) {
	const answer = `{"id":"q","done":{"called_ok":"answer"}}`
	const refund = `{"id":"r","done":{"called_ok":"refund"},"commit":{"tool":"refund","when":{"is_true":"agreed"}}}`
	tell(t, []story{
		{"opens at a turn, closes, pops", stages(booking, digression("previous", answer)),
			`set side; latch; path; turn; active q; remove side; ok answer; refuses other closing; path d; turn; active ask`},
		{"reopens while triggered", stages(booking, digression("previous", answer)), `set side; turn; ok answer; turn; active q`},
		{"opens no commit", stages(booking, digression("previous", answer)), `set n=1; set yes; turn; admits charge; set side; turn; refuses charge; admits other`},
		{"borrows the main gate", stages(booking, digression("previous", `{"id":"q","allow":["charge"],"collect":["q"]}`)),
			`set n=1; set side; turn; refuses charge 'yes' must be true; set yes; admits charge; ok charge; refuses charge already run; set q=1; remove side; turn; turn; complete true`},
		{"two terminals never close", stages(booking, digression("previous", `{"id":"q","next":[{"to":"x","when":{"is_true":"x"}},{"to":"y","when":{"is_true":"y"}}]},{"id":"x","terminal":true},{"id":"y","terminal":true}`)),
			`set side; set x; turn; remove side; turn; turn; path d`},
		{"safety", stages(booking, `"require":["bye"],"policies":[{"kind":"safety_handoff","intents":["a","b"]}]`),
			`set intent:b; turn; refuses other closing; complete false; steers Stop what you were doing. Tell the caller that you are handing them over to a person now.; turn; complete true; refuses other 'safety' ended; set n=1; turn; active; done`},
		{"restart spends the yes", stages(booking, digression("restart", answer)),
			`set n=1; set yes; turn; ok charge; set side; turn; remove side; ok answer; turn; done ask; refuses charge 'yes' must be true; set yes; admits charge`},
		{"a result that outlives its digression spends the yes", stages(booking, digression("previous", `{"id":"r","collect":["bored"],"commit":{"tool":"refund","when":{"is_true":"agreed"}}}`)),
			`set side; set agreed; turn; start refund; set bored; remove side; turn; turn; path; ok refund; state agreed absent`},
		{"a closed digression's gate binds main", stages(`{"id":"bye","allow":["refund"],"collect":["z"]}`, digression("previous", refund)),
			`refuses refund 'agreed'; set agreed; admits refund; ok refund; set agreed; refuses refund already run`},
	})
}

func TestRepair(t *testing.T) {
	const text = `{"id":"a","collect":["x"],%s"next":[{"to":"b","when":{"is_set":"x"}}],
		"repair":{"reprompt_after":1,"escalate_after":2,"escalate_to":"staff","escalate_after_interruptions":2,"escalate_after_tool_failures":1}},
		{"id":"b","collect":["y"],"repair":{"escalate_after":1}},{"id":"later","after":["a"],"collect":["y"]},{"id":"staff","terminal":true}`
	plain := stages(fmt.Sprintf(text, ""))
	tell(t, []story{
		{"answered on the threshold", plain, `turn; state repair:a:reprompt true; set x=1; turn; active b later; state repair:b:escalate absent; turn; state repair:a:reprompt false; state repair:b:escalate true`},
		{"escalated opens nothing else", plain, `turn; turn; done a staff; set x=1; turn; active; state repair:a:escalate true`},
		{"uncounted turns", plain, `uncounted; uncounted; uncounted; active a`},
		{"interruptions", plain, `interrupt; latch; active a; interrupt; active a; latch; done a staff`},
		{"tool failures", plain, `fail any; latch; done a staff`},
		{"an unsaid text holds an escalated stage", stages(fmt.Sprintf(text, `"verbatim":"Hello.",`)), `turn; turn; state repair:a:escalate true; active a; say hello; turn; done a staff`},
	})
}

func TestVerbatimAndTiming(t *testing.T) {
	said := func(name, text, spoken, want string) story {
		return story{name, stages(`{"id":"a","verbatim":"` + text + `"}`), "say " + spoken + "; state verbatim:a " + want}
	}
	tell(t, []story{
		said("one wrong in ten", "a b c d e f g h i j", "A, b c d X f g h i j.", "true"),
		said("one wrong in nine", "a b c d e f g h i", "a b c d X f g h i", "false"),
		said("inside a longer turn", "This call is recorded.", "Hello! This call is recorded — how can I help?", "true"),
		said("never lowered", "Hello.", "hello; say goodbye", "true"),
		{"published and merged", stages(`{"id":"a","verbatim":"Hi."},{"id":"b","collect":["x"],"timing":{"interruptible":true,"filler_after_ms":5,"end_of_speech_ms":1}},
			{"id":"c","collect":["x"],"timing":{"filler_after_ms":9,"end_of_speech_ms":7}}`),
			`turn; state session:verbatim {"step":"a","text":"Hi."}; state session:voice_timing {"end_of_speech_ms":7,"filler_after_ms":5,"interruptible":false};
			say hi; set x=1; turn; state session:verbatim absent; state session:voice_timing absent`},
	})
}

func TestRecognizers(t *testing.T) {
	var stories []story
	for _, c := range [][3]string{
		{`"integer"`, "it is -007 or 9", "-7"}, {`"integer"`, "four", "absent"},
		{`{"integer_near":["People"]}`, "4 people", "4"}, {`{"integer_near":["people"]}`, "at 7", "absent"},
		{`"money"`, "$40", "40.0"}, {`"money"`, "1250", "1250.0"}, {`"money"`, "about 1,250.50.", "1250.5"},
		{`{"regex":"#(\\d+)"}`, "order #12", `"12"`}, {`{"regex":"[A-Z]+"}`, "it is AB", `"AB"`},
		{`{"one_of":["Red","blue"]}`, "BLUE or red", `"Red"`}, {`{"fuzzy":["Rossi","Chen"]}`, "under rosi please", `"Rossi"`}, {`{"fuzzy":["Rossi"]}`, "hello", "absent"},
		{`"yes_no"`, "Yes, please", "true"}, {`"yes_no"`, "that's not right", "false"}, {`"yes_no"`, "I don’t confirm", "false"},
		{`"yes_no"`, "I can't confirm", "false"}, {`"yes_no"`, "yesterday", "absent"},
		{`"date_time"`, "Friday afternoon at 3:30 PM", `{"part":"afternoon","time":"15:30","weekday":"friday"}`},
		{`"date_time"`, "2026-10-14 9:05", `{"date":"2026-10-14","time":"09:05"}`}, {`"date_time"`, "12am", `{"time":"00:00"}`}, {`"date_time"`, "13pm", "absent"},
		{`"integer","validate":{"range":{"min":1,"max":8}}`, "8; hear 9", "8"}, {`{"regex":"\\w+"},"validate":{"one_of":["ab"]}`, "AB; hear cd", `"AB"`},
		{`"integer","validate":"non_empty"`, "4", "absent"}, {`{"regex":"\\w+"},"validate":{"regex":"^a"}`, "ba", "absent"},
	} {
		frame := `{"id":"a","collect":["z"]},{"id":"b","after":["a"],"terminal":true,"frame":{"name":"f","slots":[{"name":"s","state_key":"k","recognizer":` + c[0] + `}]}}`
		stories = append(stories, story{c[1], stages(frame), "hear " + c[1] + "; state k " + c[2]})
	}
	tell(t, stories)
}

func TestResuming(t *testing.T) {
	const flagged = `{"computed":[{"key":"risky","from":{"eq":[{"concat":[{"key":"note"}]},{"const":"hush"}]}},{"key":"copy","from":{"key":"note"}}],
		"flow":{"steps":[],"constraints":[{"never_until":{"tool":"t","until":{"not":{"is_true":"risky"}}}}]}}`
	required := stages(booking, `"require":["bye"]`)
	tell(t, []story{
		{"a commit in flight is unknown", required, `set n=1; set yes; turn; start charge; resume; refuses charge not known; fail charge; admits charge`},
		{"so is a tool with only a commit policy", stages(`{"id":"a","collect":["x"]}`, `"policies":[{"kind":"commit","tool":"t"}]`),
			`start t; resume; refuses t not known; ok t; admits t`},
		{"a withheld slot is asked again", required, `set n="hush"; set yes; turn; resume n; active ask; state yes absent; set n=2; turn; active pay; set yes; admits charge`},
		{"but a commit stays spent", stages(booking+`,{"id":"more","collect":["z"]}`, `"require":["more"]`),
			`set n="hush"; set yes; turn; ok charge; resume n; active ask more; set n=2; set yes; turn; refuses charge already run`},
		{"a gate does not open on what was withheld", flagged, `set note="hush"; refuses t; resume note; refuses t 'note' must be known again; resume; refuses t; set note="fine"; admits t`},
	})
}
