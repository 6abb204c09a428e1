// Package sarif writes findings as a SARIF 2.1.0 log, which code scanning services read.
package sarif

import (
	"io"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/adk/adk/internal/plainjson"
)

// Log is one run of one tool.
type Log struct {
	Tool, Version string
	Rules         []Rule
	Results       []Result
	// Failures are the reasons why some inputs have no results.
	Failures []error
}

// Rule describes one kind of result.
type Rule struct{ ID, Meaning string }

// Result is one finding.
type Result struct {
	Rule string
	// Level is error or warning.
	Level   string
	Message string
	// File is a path, or "-" for stdin. Pointer is the JSON pointer within the spec.
	File, Pointer string
	Line, Column  int
	// Properties holds whatever else a reader may use.
	Properties map[string]any
}

type object = map[string]any

func text(s string) object { return object{"text": s} }

// Write prints the log as indented JSON.
func (l *Log) Write(w io.Writer) error {
	rules, results, notifications := []object{}, []object{}, []object{}
	for _, rule := range l.Rules {
		rules = append(rules, object{"id": rule.ID, "shortDescription": text(rule.Meaning)})
	}
	for _, result := range l.Results {
		results = append(results, result.object())
	}
	for _, failure := range l.Failures {
		notifications = append(notifications, object{"level": "error", "message": text(failure.Error())})
	}
	encoder := plainjson.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(object{
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json",
		"version": "2.1.0",
		"runs": []object{{
			"tool":        object{"driver": object{"name": l.Tool, "version": l.Version, "rules": rules}},
			"columnKind":  "unicodeCodePoints",
			"invocations": []object{{"executionSuccessful": len(l.Failures) == 0, "toolExecutionNotifications": notifications}},
			"results":     results,
		}},
	})
}

// In a message, brackets begin a link, which a name from the spec must not.
var linkEscaper = strings.NewReplacer("[", `\[`, "]", `\]`)

func (r Result) object() object {
	result := object{
		"ruleId": r.Rule, "level": r.Level, "message": text(linkEscaper.Replace(r.Message)),
		"locations": []object{{
			"physicalLocation": object{
				"artifactLocation": object{"uri": uri(r.File)},
				"region":           object{"startLine": max(r.Line, 1), "startColumn": max(r.Column, 1)},
			},
			"logicalLocations": []object{{"fullyQualifiedName": r.Pointer}},
		}},
	}
	if r.Properties != nil {
		result["properties"] = r.Properties
	}
	return result
}

func uri(file string) string {
	location := url.URL{Path: filepath.ToSlash(filepath.Clean(file))}
	if filepath.IsAbs(file) {
		location.Scheme, location.Path = "file", "/"+strings.TrimPrefix(location.Path, "/")
	}
	return location.String()
}
