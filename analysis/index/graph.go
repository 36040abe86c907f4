package index

// graph holds the dependencies between nodes. A large site has a million, so they name
// nodes by number: that halves their size, and the garbage collector need not trace them.
type graph struct {
	byID []*node
	// unused lists the numbers that may be given out again.
	unused []uint32
}

// edge is one end of a dependency. It knows the place of the other end in that node's
// list, so removing it takes constant time even from a node with thousands of readers.
type edge struct{ node, at uint32 }

func (g *graph) add(n *node) {
	if last := len(g.unused) - 1; last >= 0 {
		n.id, g.unused = g.unused[last], g.unused[:last]
		g.byID[n.id] = n
		return
	}
	n.id, g.byID = uint32(len(g.byID)), append(g.byID, n)
}

// discard gives up a node that has no edges left.
func (g *graph) discard(n *node) {
	g.byID[n.id], g.unused = nil, append(g.unused, n.id)
}

func (g *graph) link(reader, read *node) {
	reader.reads = append(reader.reads, edge{read.id, uint32(len(read.readers))})
	read.readers = append(read.readers, edge{reader.id, uint32(len(reader.reads) - 1)})
}

// unlink removes a reader from the list of the node that it read, and returns that node.
func (g *graph) unlink(read edge) *node {
	n := g.byID[read.node]
	last := n.readers[len(n.readers)-1]
	n.readers[read.at], g.byID[last.node].reads[last.at].at = last, read.at
	n.readers = n.readers[:len(n.readers)-1]
	return n
}

// merge hands all the edges of one node to another that reads nothing, and discards it.
func (g *graph) merge(from, into *node) {
	for _, read := range from.reads {
		g.byID[read.node].readers[read.at].node = into.id
	}
	for _, reader := range from.readers {
		g.byID[reader.node].reads[reader.at] = edge{into.id, uint32(len(into.readers))}
		into.readers = append(into.readers, reader)
	}
	into.reads, from.reads, from.readers = from.reads, nil, nil
	g.discard(from)
}
