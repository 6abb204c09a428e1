package jsondoc_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/adk/adk/pkg/jsondoc"
)

// Parse must accept exactly what jsontext does, and read it as encoding/json does.
func FuzzParseAgreesWithLibraries(f *testing.F) {
	var many strings.Builder
	for i := range 20 {
		fmt.Fprintf(&many, `"k%d":%d,`, i, i)
	}
	for _, seed := range []string{
		` {"a" : [1, -0.5E+3, true, false, null, "é\n\ud83d\ude00", {}, []]} `, "", " ", "1 2", "1\x00", "[\x00]",
		"0", "-0", "01", "-", "1.", ".5", "+1", "1e", "0x1", "tru", "truex", "nullnull", "True", "NaN",
		"[1,]", "[,1]", "[1 2]", "[1}", "[", `{"a":1,}`, `{"a"}`, `{"a":}`, `{1:2}`, `{"a":1 "b":2}`, `{,}`,
		`"`, `"\`, `"\"`, `"\x"`, `"\ud800"`, "\"\t\"", "\"\xff\"", "\"\\n\xff\"", "\"\\\n\"", "\ufeff1", "\v1",
		`{"a":1,"a":2}`, `{"a":1,"\u0061":2}`, `{` + many.String() + `"k":0}`, `{` + many.String() + `"k7":0}`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		doc, err := jsondoc.Parse(text)
		if syntax, ok := errors.AsType[*jsondoc.SyntaxError](err); ok && syntax.Limit {
			return
		}
		if valid := jsontext.Value(text).IsValid(); valid != (err == nil) {
			t.Fatalf("%q: valid is %v, but the error is %v", text, valid, err)
		}
		if err != nil {
			return
		}
		var want any
		decoder := json.NewDecoder(bytes.NewReader(text))
		decoder.UseNumber()
		if err := decoder.Decode(&want); err != nil || !reflect.DeepEqual(doc.Root.Value(), want) {
			t.Errorf("%q: got %#v, want %#v (%v)", text, doc.Root.Value(), want, err)
		}
	})
}
