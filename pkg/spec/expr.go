package spec

// Computed is a value derived from state, stored at "derived:" + Key.
type Computed struct {
	Origin
	Key         string `spec:"key,required" doc:"The value's name. It is stored at derived:NAME, and read by either spelling."`
	From        Expr   `spec:"from,required" doc:"How the value is worked out."`
	Description string `spec:"description" doc:"What the value means."`
}

// Expr yields a JSON value, or none.
type Expr struct {
	Variant
	Const     any          `spec:"const" doc:"This value, as written."`
	Key       string       `spec:"key" ref:"key" doc:"The value of a state key; none if it is absent."`
	Add       []Expr       `spec:"add" doc:"The sum."`
	Mul       []Expr       `spec:"mul" doc:"The product."`
	Sub       []Expr       `spec:"sub,pair" doc:"The first minus the second."`
	Div       []Expr       `spec:"div,pair" doc:"The first divided by the second; none for a division by zero."`
	Min       []Expr       `spec:"min" doc:"The least number."`
	Max       []Expr       `spec:"max" doc:"The greatest number."`
	Gt        []Expr       `spec:"gt,pair" doc:"Whether the first is greater than the second."`
	Gte       []Expr       `spec:"gte,pair" doc:"Whether the first is at least the second."`
	Lt        []Expr       `spec:"lt,pair" doc:"Whether the first is less than the second."`
	Lte       []Expr       `spec:"lte,pair" doc:"Whether the first is at most the second."`
	Eq        []Expr       `spec:"eq,pair" doc:"Whether the two are equal."`
	All       []Expr       `spec:"all" doc:"Whether every one is true."`
	Any       []Expr       `spec:"any" doc:"Whether at least one is true."`
	Not       *Expr        `spec:"not" doc:"True unless this is true."`
	If        *Conditional `spec:"if" doc:"One of two values."`
	Coalesce  []Expr       `spec:"coalesce" doc:"The first that has a value."`
	Concat    []Expr       `spec:"concat" doc:"The values joined as one string."`
	CountTrue []string     `spec:"count_true" ref:"key" doc:"How many of these state keys are true."`
}

// Conditional is the operand of an "if" expression.
type Conditional struct {
	Origin
	When Expr `spec:"when,required" doc:"The condition."`
	Then Expr `spec:"then,required" doc:"The value if the condition is true."`
	Else Expr `spec:"else,required" doc:"The value otherwise."`
}

// Operands returns the expressions directly inside e.
func (e *Expr) Operands() []Expr {
	switch {
	case e.Not != nil:
		return []Expr{*e.Not}
	case e.If != nil:
		return []Expr{e.If.When, e.If.Then, e.If.Else}
	}
	for _, operands := range [...][]Expr{
		e.Add, e.Mul, e.Sub, e.Div, e.Min, e.Max, e.Gt, e.Gte, e.Lt, e.Lte, e.Eq, e.All, e.Any, e.Coalesce, e.Concat,
	} {
		if operands != nil {
			return operands
		}
	}
	return nil
}

// Reads calls visit for each state key that e names, in every branch.
func (e *Expr) Reads(visit func(key string, at Origin)) {
	if e.Kind == "key" {
		visit(e.Key, e.At("key"))
	}
	for i, key := range e.CountTrue {
		visit(key, e.At("count_true").Index(i))
	}
	operands := e.Operands()
	for i := range operands {
		operands[i].Reads(visit)
	}
}
