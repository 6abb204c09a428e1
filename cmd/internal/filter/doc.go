// Package filter is what the eight commands share: flags, input streams, output
// formats, --jq, exit status and safe writes. docs/filters.md states the rules.
//
// A command describes itself and maps inputs to results:
//
//	type result struct {
//		Source string `json:"source"`
//		Valid  bool   `json:"valid"`
//	}
//
//	func main() {
//		filter.Main(&filter.Command{
//			Name:     "adk-check",
//			Summary:  "find the faults in specs",
//			Operands: "[SPEC...]",
//			Examples: []string{"adk-check agent.json"},
//			Flags:    []cli.Flag{&cli.BoolFlag{Name: "strict", Usage: "fail on warnings"}},
//			Formats:  []filter.Format{filter.Lines("text", printText)},
//			Action:   check,
//		})
//	}
//
//	func check(run *filter.Run) error {
//		strict := run.Bool("strict") // read flags here, not in the workers
//		return run.EachSpec(run.Operands, func(in *filter.Input, out *filter.Out) error {
//			if in.Syntax != nil { // not JSON: in.Doc is nil
//				return in.Syntax
//			}
//			valid := judge(in.Doc, strict)
//			if !valid {
//				out.Fail() // exit status 1
//			}
//			out.Print(result{in.Source, valid})
//			return nil
//		})
//	}
//
//	func printText(p *filter.Printer, r result) {
//		p.Printf("%s: %s\n", r.Source, p.Paint(filter.Green, "valid"))
//	}
//
// # Input
//
// Run.EachSpec, Run.Each and Map work on every core and print in input order.
// Run.One reads a single spec, Run.Batch an operand such as OPS (see
// Run.SpecAnd), and Run.Events a stream that must be answered value by value.
//
// # Output
//
// Print takes anything that encoding/json does. A Raw keeps its layout, alone or
// as a member of an Object. Lines and Whole add formats.
//
// # Errors
//
// A returned error is printed, after the name of its input, and sets the status:
// 1 for Problemf and syntax errors, 2 for Usagef, 3 for any other.
//
// # Writing
//
// Add WriteFlags, read stdin first, then:
//
//	file, err := run.OpenSpec(path)
//	...
//	err = filter.Save(file.Change(newText))
package filter
