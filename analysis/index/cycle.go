package index

// maxChain bounds how many results may wait for one another, and with it the depth of the stack.
const maxChain = 400

// GetUnlessCyclic is Get for a query that may lead back to itself, as the values of a program can.
// Where waiting would close a cycle it reports false, and InCycle then holds for every computation in
// that cycle. Each query through which one can pass must be asked for in this way.
func (q Query[K, V]) GetUnlessCyclic(v *View, key K) (value V, ok bool) {
	n := nodeFor(v.index, q.kind, key)
	if v.node != nil && !n.isComputed() {
		if !v.index.beginWait(v.node, n) {
			v.record(n)
			return value, false
		}
		defer v.index.endWait(v.node)
	}
	v.record(v.index.run(n))
	return result[V](v.index.current(n)), true
}

// InCycle reports whether the computation has been found to need its own result. It should then give one that
// does not depend on how far it got, since that differs with the member of the cycle that was asked first.
func (v *View) InCycle() bool {
	v.index.mu.Lock()
	defer v.index.mu.Unlock()
	cyclic := v.index.cyclic[v.node]
	delete(v.index.cyclic, v.node)
	return cyclic
}

// wait says what a computation is waiting for, and how many wait for it in turn.
type wait struct {
	on    *node
	depth int
}

// beginWait also sees a cycle whose members are being computed by different goroutines.
func (x *Index) beginWait(waiter, wanted *node) bool {
	x.mu.Lock()
	defer x.mu.Unlock()
	chain := []*node{wanted}
	for last := wanted; last != waiter && x.waits[last].on != nil; last = x.waits[last].on {
		chain = append(chain, x.waits[last].on)
	}
	depth := x.waits[waiter].depth
	if chain[len(chain)-1] == waiter {
		for _, member := range chain {
			x.cyclic[member] = true
		}
		return false
	}
	if depth >= maxChain {
		return false
	}
	x.waits[waiter] = wait{wanted, depth}
	if !wanted.isComputed() {
		x.waits[wanted] = wait{x.waits[wanted].on, depth + 1}
	}
	return true
}

func (x *Index) endWait(waiter *node) {
	x.mu.Lock()
	defer x.mu.Unlock()
	ended := x.waits[waiter]
	delete(x.waits, ended.on)
	if ended.depth == 0 {
		delete(x.waits, waiter)
	} else {
		x.waits[waiter] = wait{depth: ended.depth}
	}
}
