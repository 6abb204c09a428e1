package main

import (
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"github.com/adk/adk/cmd/internal/filter"
)

const (
	agentFile      = "agent.json"
	specSuffix     = ".spec.json"
	scenarioSuffix = ".scenario.json"
)

// A pair is a spec with its scenario files, a scenario file with no spec, or an error.
type pair struct {
	spec      string
	scenarios []string
	// shared holds the scenario files that belong to more than one spec.
	shared map[string]bool
	err    error
}

func isDirectory(path string) bool {
	info, err := os.Stat(path)
	return path != filter.Stdin && err == nil && info.IsDir()
}

// search yields each operand that is not a directory, and what each directory holds.
func search(operands []string) iter.Seq[pair] {
	return func(yield func(pair) bool) {
		for _, operand := range operands {
			pairs := []pair{{spec: operand}}
			if isDirectory(operand) {
				if pairs = pairsBelow(operand); len(pairs) == 0 {
					pairs = []pair{{err: filter.Problemf("%s holds no %s and no *%s", operand, agentFile, specSuffix)}}
				}
			}
			for _, found := range pairs {
				if !yield(found) {
					return
				}
			}
		}
	}
}

// pairsBelow lists a directory's own pairs, and then those of its subdirectories, in order of name.
func pairsBelow(directory string) []pair {
	entries, err := os.ReadDir(directory)
	if err != nil {
		return []pair{{err: err}}
	}
	pairs := pairsAmong(directory, entries)
	for _, entry := range entries {
		if name := entry.Name(); entry.IsDir() && !isHidden(name) && name != "node_modules" {
			pairs = append(pairs, pairsBelow(filepath.Join(directory, name))...)
		}
	}
	return pairs
}

// isHidden also covers the lock files of editors and the "._" twins that macOS leaves in archives.
func isHidden(name string) bool { return strings.HasPrefix(name, ".") }

func pairsAmong(directory string, entries []fs.DirEntry) []pair {
	var pairs []pair
	var scenarios []string
	byStem, shared := map[string][]int{}, map[string]bool{}
	for _, entry := range entries {
		switch name := entry.Name(); {
		case entry.IsDir() || isHidden(name):
		case strings.HasSuffix(name, scenarioSuffix):
			scenarios = append(scenarios, name)
		case name == agentFile || strings.HasSuffix(name, specSuffix):
			stem := strings.TrimSuffix(strings.TrimSuffix(name, ".json"), ".spec")
			byStem[stem] = append(byStem[stem], len(pairs))
			pairs = append(pairs, pair{spec: filepath.Join(directory, name), shared: shared})
		}
	}
	for _, name := range scenarios {
		path := filepath.Join(directory, name)
		var owners []int
		for stem := strings.TrimSuffix(name, scenarioSuffix); stem != ""; stem = strings.TrimSuffix(stem, filepath.Ext(stem)) {
			if owners = append(owners, byStem[stem]...); filepath.Ext(stem) == "" {
				break
			}
		}
		for _, owner := range owners {
			pairs[owner].scenarios = append(pairs[owner].scenarios, path)
		}
		if shared[path] = len(owners) > 1; len(owners) == 0 {
			pairs = append(pairs, pair{scenarios: []string{path}})
		}
	}
	return pairs
}

// specFor names the spec that a scenario file would belong to.
func specFor(scenario string) string {
	stem, _, _ := strings.Cut(filepath.Base(scenario), ".")
	return stem + specSuffix
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}
