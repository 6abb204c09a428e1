package clitest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const samplePage = `<!-- file: in/a.json -->
~~~json
{"n": 1}
~~~

~~~sh
# Needs a key.
exit 1
~~~

~~~sh
cp in/a.json b.json
~~~

- In a list:
  ~~~console
  $ cat b.json |
      gojq .n
  OUTPUT
  $ false
  $ echo $?
  1
  $ cat <<EOF
  > a
  > b
  > EOF
  ...
  b
  ~~~
`

func TestUpdateRewritesOnlyWrongOutput(t *testing.T) {
	page := strings.ReplaceAll(samplePage, "~~~", "```")
	path := filepath.Join(t.TempDir(), "page.md")
	must(t, os.WriteFile(path, []byte(page), 0o644))
	defer func(was bool) { *update = was }(*update)
	*update = true
	RunPage(t, path)
	got, err := os.ReadFile(path)
	must(t, err)
	if want := strings.Replace(page, "OUTPUT", "1", 1); string(got) != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestOutputMustMatchWholly(t *testing.T) {
	shown := prompt{output: []string{"a.c", "...", "z"}}
	for output, want := range map[string]bool{
		"a.c\nz\n": true, "a.c\n1\n2\nz\n": true,
		"abc\nz\n": false, "a.c\nz\nmore\n": false, "first\na.c\nz\n": false, "": false,
	} {
		if shown.matches(output) != want {
			t.Errorf("%q: want %v", output, want)
		}
	}
}
