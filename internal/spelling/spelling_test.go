package spelling

import "testing"

func TestSuggest(t *testing.T) {
	candidates := []string{"commit", "commit", "get_a", "get_b", "never_until", "café"}
	for name, want := range map[string]string{
		"comit": "commit", "cmomit": "commit", "COMMIT": "commit", "Never-Until": "never_until",
		"cafe": "café", "get_c": "", "get_aa": "get_a", "unrelated": "", "commit": "",
	} {
		if got, _ := Suggest(name, candidates); got != want {
			t.Errorf("Suggest(%q) = %q, want %q", name, got, want)
		}
	}
}
