package schema

// An operand is what a keyword's value must be.
type operand uint8

const (
	unknown operand = iota
	note            // a string that asserts nothing
	library         // an object of schemas that only references reach
	typeNames
	names
	values
	constant
	number
	bound // a number or, as in draft 4, a boolean
	count
	flag
	expression
	reference
	one       // a schema
	oneOrList // a schema or an array of them
	list
	table
	patternTable
	dependencyTable
)

type keyword struct {
	operand
	// plain keywords are wholly checked here, so a schema with no others is not compiled to be checked.
	plain bool
	// inPlace subschemas apply to the same value as their parent, not to a part of it.
	inPlace bool
}

var keywords = map[string]keyword{
	"title": {note, true, false}, "description": {note, true, false}, "format": {note, true, false},
	"$schema": {note, true, false}, "$id": {note, true, false},
	"definitions": {library, true, false}, "$defs": {library, true, false},

	"type": {typeNames, true, false}, "required": {names, true, false},
	"enum": {values, true, false}, "const": {constant, true, false},
	"minimum": {number, true, false}, "maximum": {number, true, false},
	"uniqueItems": {flag, true, false}, "pattern": {expression, true, false},
	"properties": {table, true, false}, "additionalProperties": {one, true, false},
	"items": {oneOrList, true, false}, "additionalItems": {one, true, false},
	"contains": {one, true, false}, "propertyNames": {one, true, false},
	"patternProperties": {patternTable, true, false},
	"minItems":          {count, true, false}, "maxItems": {count, true, false},

	"minLength": {count, true, false}, "minProperties": {count, true, false},
	"maxLength": {operand: count}, "maxProperties": {operand: count}, "multipleOf": {operand: number},
	"exclusiveMinimum": {operand: bound}, "exclusiveMaximum": {operand: bound},

	"$ref": {reference, false, true}, "dependencies": {dependencyTable, false, true},
	"allOf": {list, true, true}, "anyOf": {list, true, true}, "oneOf": {list, true, true},
	"not": {one, true, true}, "if": {one, true, true}, "then": {one, true, true}, "else": {one, true, true},
}

var types = []string{"string", "number", "integer", "boolean", "object", "array", "null"}
