package state

import (
	"encoding/json"
	"math"
	"strconv"
	"strings"

	"github.com/adk/adk/internal/plainjson"
	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/spec"
)

// Expr is a compiled spec.Expr.
type Expr struct {
	kind     string
	constant Cell
	keys     []Key
	operands []Expr
}

// CompileExpr resolves the keys that source reads.
func CompileExpr(source *spec.Expr, keys *Keys) Expr {
	e := Expr{kind: source.Kind, constant: Holding(source.Const)}
	if source.Kind == "key" {
		e.keys = []Key{keys.Intern(source.Key)}
	}
	for _, name := range source.CountTrue {
		e.keys = append(e.keys, keys.Intern(name))
	}
	operands := source.Operands()
	for i := range operands {
		e.operands = append(e.operands, CompileExpr(&operands[i], keys))
	}
	return e
}

// Evaluator evaluates expressions against one state, within one MaxText between them,
// because values that each repeat the one before would otherwise double without end.
type Evaluator struct {
	State *State
	built int
}

// Exhausted reports whether an expression was given up for building too much text.
func (v *Evaluator) Exhausted() bool { return v.built > MaxText }

// Eval returns e's value, or none.
func (v *Evaluator) Eval(e *Expr) Cell {
	switch e.kind {
	case "const":
		return e.constant
	case "key":
		return v.State.Lookup(e.keys[0])
	case "count_true":
		return v.countTrue(e.keys)
	case "eq":
		a, b := v.Eval(&e.operands[0]), v.Eval(&e.operands[1])
		if !a.Present() || !b.Present() {
			return Cell{}
		}
		return Holding(jsondoc.Equal(a.Value(), b.Value()))
	case "all":
		return Holding(!v.someIs(false, e.operands))
	case "any":
		return Holding(v.someIs(true, e.operands))
	case "not":
		return Holding(v.someIs(false, e.operands))
	case "if":
		if v.Eval(&e.operands[0]).IsTrue() {
			return v.Eval(&e.operands[1])
		}
		return v.Eval(&e.operands[2])
	case "coalesce":
		return v.coalesce(e.operands)
	case "concat":
		return v.concat(e.operands)
	}
	numbers := make([]float64, len(e.operands))
	for i := range e.operands {
		var numeric bool
		if numbers[i], numeric = Float(v.Eval(&e.operands[i]).Value()); !numeric {
			return Cell{}
		}
	}
	return arithmetic(e.kind, numbers)
}

func (v *Evaluator) countTrue(keys []Key) Cell {
	count := 0
	for _, key := range keys {
		if v.State.Lookup(key).IsTrue() {
			count++
		}
	}
	return number(float64(count))
}

func (v *Evaluator) someIs(truth bool, operands []Expr) bool {
	for i := range operands {
		if v.Eval(&operands[i]).IsTrue() == truth {
			return true
		}
	}
	return false
}

func (v *Evaluator) coalesce(operands []Expr) Cell {
	for i := range operands {
		if cell := v.Eval(&operands[i]); cell.Present() {
			return cell
		}
	}
	return Cell{}
}

func (v *Evaluator) concat(operands []Expr) Cell {
	var joined strings.Builder
	for i := 0; i < len(operands) && !v.Exhausted(); i++ {
		if cell := v.Eval(&operands[i]); cell.Value() != nil {
			text := cell.Text()
			v.built += len(text)
			joined.WriteString(text)
		}
	}
	if v.Exhausted() {
		return Cell{}
	}
	return Holding(joined.String())
}

func arithmetic(kind string, n []float64) Cell {
	switch {
	case kind == "add":
		return fold(0, n, func(a, b float64) float64 { return a + b })
	case kind == "mul":
		return fold(1, n, func(a, b float64) float64 { return a * b })
	case len(n) == 0:
		return Cell{}
	}
	switch kind {
	case "min":
		return fold(n[0], n, math.Min)
	case "max":
		return fold(n[0], n, math.Max)
	case "sub":
		return number(n[0] - n[1])
	case "gt":
		return Holding(n[0] > n[1])
	case "gte":
		return Holding(n[0] >= n[1])
	case "lt":
		return Holding(n[0] < n[1])
	case "lte":
		return Holding(n[0] <= n[1])
	}
	if n[1] == 0 {
		return Cell{}
	}
	return number(n[0] / n[1])
}

func fold(result float64, numbers []float64, combine func(a, b float64) float64) Cell {
	for _, n := range numbers {
		result = combine(result, n)
	}
	return number(result)
}

// number spells a whole result as an integer. JSON has no infinity, so that is null.
func number(f float64) Cell {
	switch {
	case math.IsInf(f, 0) || math.IsNaN(f):
		return Holding(nil)
	case f == math.Trunc(f) && math.Abs(f) < 1<<63:
		return Holding(json.Number(strconv.FormatInt(int64(f), 10)))
	}
	return Holding(plainjson.Float(f))
}
