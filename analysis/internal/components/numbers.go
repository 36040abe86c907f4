package components

import "sync"

// fileNumber stands for a path. The walk of imports meets each file hundreds of times, and a number is quicker to look up.
type fileNumber uint32

// numbering gives each path a number, for as long as the site is open.
type numbering struct {
	mu      sync.Mutex
	numbers map[string]fileNumber
	names   []string
}

func (n *numbering) of(name string) fileNumber {
	n.mu.Lock()
	defer n.mu.Unlock()
	number, known := n.numbers[name]
	if !known {
		number = fileNumber(len(n.names))
		n.numbers[name], n.names = number, append(n.names, name)
	}
	return number
}

func (n *numbering) name(number fileNumber) string {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.names[number]
}
