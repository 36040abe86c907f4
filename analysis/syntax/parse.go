package syntax

import (
	"path"
	"runtime"
	"strings"

	sitter "github.com/tree-sitter/go-tree-sitter"

	"geo-lsp/analysis/reason"
	"geo-lsp/analysis/source"
)

// Parse parses a file by its extension. A syntax error only marks the nodes around it as broken.
func Parse(name, text string) *File {
	g := tsxGrammar
	switch path.Ext(name) {
	case ".ts", ".mts", ".cts": // `<T>x` is an error in TSX.
		g = typescriptGrammar
	}
	file := g.parse(name, text, []byte(text))
	if file.Root.broken && strings.Contains(text, "&") {
		if cured := g.parse(name, text, maskAmpersands(text)); !cured.Root.broken {
			return cured
		}
	}
	return file
}

// maskAmpersands works around the grammar, which rejects a bare & in JSX text
// and attributes. Swapping it for another operator keeps every offset, and
// values are still read from the original text.
func maskAmpersands(text string) []byte {
	masked := []byte(text)
	for i := range masked {
		if text[i] == '&' {
			masked[i] = '|'
		}
	}
	return masked
}

// parsers bounds the C memory held by idle parsers, which the garbage collector cannot see.
var parsers = make(chan *sitter.Parser, runtime.GOMAXPROCS(0))

func (g *grammar) parse(name, text string, input []byte) *File {
	var parser *sitter.Parser
	select {
	case parser = <-parsers:
	default:
		parser = sitter.NewParser()
	}
	if err := parser.SetLanguage(g.language); err != nil {
		panic(err) // The grammars are compiled in.
	}
	tree := parser.Parse(input, nil)
	defer tree.Close()
	select {
	case parsers <- parser:
	default:
		parser.Close()
	}

	cursor := tree.Walk()
	defer cursor.Close()
	c := copier{grammar: g, cursor: cursor}
	root := c.copy(0, tree.RootNode().HasError())
	if c.tooDeep {
		err := reason.Errorf(reason.NestingTooDeep, "%s nests deeper than the limit of %d levels", name, source.MaxNesting)
		return &File{Path: name, Text: text, Root: &Node{broken: true}, Err: err}
	}
	return &File{Path: name, Text: text, Root: root}
}

// maxDepth allows for one level of nesting taking several levels of nodes, as object and pair do.
const maxDepth = 2*source.MaxNesting + 20

type copier struct {
	*grammar
	cursor  *sitter.TreeCursor
	pending []*Node
	tooDeep bool
}

// copy converts the node at the cursor. Every question put to tree-sitter is a
// call into C, so errors are looked for only under a node known to hold one.
func (c *copier) copy(depth int, suspect bool) *Node {
	original := c.cursor.Node()
	kind, how := uint16(errorKind), copyWithChildren
	if id := int(original.KindId()); id < len(c.kinds) {
		kind, how = c.kinds[id], c.treatments[id]
	}
	if how == drop {
		return nil
	}
	field := c.fields[c.cursor.FieldId()]
	broken := suspect && original.HasError()
	if how == copyIfField && field == 0 && !broken {
		return nil
	}
	node := &Node{start: uint32(original.StartByte()), end: uint32(original.EndByte()), kind: kind, field: field}
	node.broken = broken && (how != copyWithChildren || kind == errorKind)
	if how == copyWithChildren && c.cursor.GotoFirstChild() {
		c.copyChildren(node, depth+1, broken)
		c.cursor.GotoParent()
	}
	return node
}

// copyChildren passes errors up from the children that are kept, so one in a dropped type does not count.
func (c *copier) copyChildren(parent *Node, depth int, suspect bool) {
	c.tooDeep = c.tooDeep || depth > maxDepth
	mark := len(c.pending)
	for more := true; more && !c.tooDeep; more = c.cursor.GotoNextSibling() {
		if child := c.copy(depth, suspect); child != nil {
			c.pending = append(c.pending, child)
			parent.broken = parent.broken || child.broken
		}
	}
	parent.Children = append([]*Node(nil), c.pending[mark:]...)
	c.pending = c.pending[:mark]
}
