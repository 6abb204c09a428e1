package jsondoc

import (
	"bytes"
	"fmt"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
)

// Limits on one value. MaxNodes counts it and every value inside it, which bounds its tree's memory.
const (
	MaxBytes = 64 << 20
	MaxDepth = 256
	MaxNodes = 4_000_000
)

// Parse reads exactly one JSON value from UTF-8 text, which it copies.
// The error is a *SyntaxError.
func Parse(text []byte) (*Document, error) { return ParseAt(text, Position{1, 1}) }

// ParseAt is Parse for text that begins at start in a longer input.
func ParseAt(text []byte, start Position) (*Document, error) {
	if len(bytes.TrimSpace(text)) > MaxBytes {
		return nil, &SyntaxError{Position: start, Limit: true,
			Reason: fmt.Sprintf("the value is larger than the limit of %d MiB", MaxBytes>>20)}
	}
	doc := &Document{Text: string(text), start: start}
	p := parser{doc: doc, tokens: decoders.Get().(*jsontext.Decoder)}
	defer decoders.Put(p.tokens)
	p.tokens.Reset(bytes.NewBuffer(text))

	root, err := p.value(0)
	if err != nil {
		return nil, doc.explain(err)
	}
	if rest := skipSpace(doc.Text, int(root.end)); rest < len(doc.Text) {
		return nil, doc.errorAt(rest, "there is more text after the JSON value")
	}
	doc.Root = root
	return doc, nil
}

var decoders = sync.Pool{New: func() any { return new(jsontext.Decoder) }}

type parser struct {
	doc    *Document
	tokens *jsontext.Decoder
	open   []*Node // children of the containers still being read
	count  int     // of the values begun

	// Nodes and child lists are cut from slabs: one allocation each is most of the cost otherwise.
	nodes []Node
	lists []*Node
}

func (p *parser) slabSize() int {
	const bytesPerNode, largestSlab = 48, 1024
	return min((len(p.doc.Text)-int(p.tokens.InputOffset()))/bytesPerNode+8, largestSlab)
}

func (p *parser) value(depth int) (*Node, error) {
	if len(p.nodes) == 0 {
		p.nodes = make([]Node, p.slabSize())
	}
	n := &p.nodes[0]
	p.nodes = p.nodes[1:]
	if p.count++; p.count > MaxNodes {
		return n, &SyntaxError{Position: p.doc.start, Limit: true,
			Reason: fmt.Sprintf("the value holds more than the limit of %d values", MaxNodes)}
	}

	var err error
	switch p.tokens.PeekKind() {
	case '{':
		n.Kind = Object
		err = p.container(n, '}', depth+1)
	case '[':
		n.Kind = Array
		err = p.container(n, ']', depth+1)
	case '"':
		n.Kind = String
		n.Text, n.start, err = p.scalar()
	case '0':
		n.Kind = Number
		n.Text, n.start, err = p.scalar()
	case 't', 'f':
		n.Kind = Bool
		n.Text, n.start, err = p.scalar()
	default:
		n.Text, n.start, err = p.scalar()
	}
	n.keyStart, n.end = n.start, int32(p.tokens.InputOffset())
	return n, err
}

// scalar reads one token, sharing the document's text unless it has escapes.
func (p *parser) scalar() (text string, start int32, err error) {
	raw, err := p.tokens.ReadValue()
	if err != nil {
		return "", 0, err
	}
	end := int(p.tokens.InputOffset())
	start = int32(end - len(raw))
	text = p.doc.Text[start:end]
	switch {
	case text[0] != '"':
		return text, start, nil
	case strings.IndexByte(text, '\\') < 0:
		return text[1 : len(text)-1], start, nil
	}
	unquoted, err := jsontext.AppendUnquote(nil, raw)
	return string(unquoted), start, err
}

func (p *parser) container(n *Node, closer jsontext.Kind, depth int) error {
	if _, err := p.tokens.ReadToken(); err != nil {
		return err
	}
	n.start = int32(p.tokens.InputOffset() - 1)
	if depth > MaxDepth {
		return &SyntaxError{Position: p.doc.PositionAt(int(n.start)), Offset: int(n.start), Limit: true,
			Reason: fmt.Sprintf("the value is nested deeper than the limit of %d levels", MaxDepth)}
	}
	first := len(p.open)
	for p.tokens.PeekKind() != closer {
		child, err := p.child(n.Kind, depth)
		if err != nil {
			return err
		}
		child.Parent, child.index = n, int32(len(p.open)-first)
		p.open = append(p.open, child)
	}
	count := len(p.open) - first
	if len(p.lists) < count {
		p.lists = make([]*Node, count+p.slabSize())
	}
	n.Children, p.lists = p.lists[:count:count], p.lists[count:]
	copy(n.Children, p.open[first:])
	p.open = p.open[:first]
	_, err := p.tokens.ReadToken()
	return err
}

func (p *parser) child(parent Kind, depth int) (*Node, error) {
	if parent == Array {
		return p.value(depth)
	}
	key, keyStart, err := p.scalar()
	if err != nil {
		return nil, err
	}
	child, err := p.value(depth)
	child.Key, child.keyStart = key, keyStart
	return child, err
}

// skipSpace returns the offset of the first byte from offset on that is not JSON white space.
func skipSpace(text string, offset int) int {
	return len(text) - len(strings.TrimLeft(text[offset:], " \t\r\n"))
}
