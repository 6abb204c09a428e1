package bundle

import (
	"io/fs"
	"slices"
	"strings"
	"testing"
)

func TestDigestsOfNormalisedSpecs(t *testing.T) {
	for text, id := range map[string]string{
		`{"name": "a", "phases": [{"name": "p"}], "initial_phase": "p", "description": "", "instruction": "", "modality": "text"}`: "2dc3f9a9214f",
		`{"description":"","flow":{"steps":[{"id":"s","terminal":true}]},"instruction":"","modality":"text","name":""}`:            "fabc2983673b",
	} {
		if got := Digest(parse(t, text)); got[:idLength] != id {
			t.Errorf("%s has the digest %s, want %s", text, got, id)
		}
	}
}

func TestDefaultName(t *testing.T) {
	for given, want := range map[string]string{
		`"My  Shop_2!"`: "my--shop-2", `"Café Zoë"`: "caf--zo", `"../../etc"`: "etc",
		`"!!!"`: "", `"予約"`: "", `""`: "", `7`: "", `"` + strings.Repeat("a", 64) + `"`: "",
	} {
		got, err := DefaultName(parse(t, `{"name":`+given+`}`))
		if got != want || (err == nil) != (want != "") {
			t.Errorf("%s gives %q, %v; want %q", given, got, err, want)
		}
	}
}

func FuzzReference(f *testing.F) {
	for _, seed := range []string{"a", "a:prod", "a@2DC3", "a:x@2dc3", "../a", "a:../b", "a:", "a\n", `a\b:c`, "a@../..", "a:.lock"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		ref, err := parseReference(text)
		if err != nil {
			wantKind(t, err, ErrInvalid)
			return
		}
		for _, key := range []string{labelKey(ref.name, ref.label+"x"), metaKey(ref.name, ref.prefix+"0")} {
			if !fs.ValidPath(key) || strings.Count(key, "/") != 2 || strings.ContainsAny(key, "\\:\n\x00") {
				t.Errorf("%q gives the key %q", text, key)
			}
		}
	})
}

func FuzzHistory(f *testing.F) {
	line := `{"name":"a","label":"prod","version":"2dc3f9a9214f","at":"2026-03-01T09:05:07.040Z"}`
	for _, seed := range []string{"", line, line + "\r\n\n" + line[:40], "null\n" + line} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		moves, _ := parseHistory("a", "prod", text)
		var clean []byte
		for _, move := range moves {
			clean = append(append(clean, encode(move, "")...), '\n')
		}
		if again, err := parseHistory("a", "prod", clean); err != nil || !slices.Equal(again, moves) {
			t.Errorf("%v reads back as %v, %v", moves, again, err)
		}
	})
}
