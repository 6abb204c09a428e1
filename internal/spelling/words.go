package spelling

import "strings"

// Words splits snake_case, kebab-case and camelCase names into lower-case words.
func Words(name string) []string {
	var spaced strings.Builder
	inWord := false // after a small letter or a digit
	for _, r := range name {
		small, capital := 'a' <= r && r <= 'z' || '0' <= r && r <= '9', 'A' <= r && r <= 'Z'
		if !small && (inWord || !capital) {
			spaced.WriteByte(' ')
		}
		if small || capital {
			spaced.WriteRune(r)
		}
		inWord = small
	}
	return strings.Fields(strings.ToLower(spaced.String()))
}
