package eval

import (
	"slices"

	"geo-lsp/analysis/facts"
)

// maxDoubts keeps a long computation from piling up reasons that no one would read.
const maxDoubts = 4

// doubtSet gathers distinct doubts. Code that works on unknown values meets the same few at
// every step, so it keeps to a list that it was given for as long as that holds them all.
type doubtSet struct {
	list []facts.Doubt
	// added holds those that follow the list, up to count.
	added [maxDoubts]*facts.Doubt
	count int
}

func (s *doubtSet) size() int { return len(s.list) + s.count }

func (s *doubtSet) isFull() bool { return s.size() >= maxDoubts }

func (s *doubtSet) at(i int) *facts.Doubt {
	if i < len(s.list) {
		return &s.list[i]
	}
	return s.added[i-len(s.list)]
}

func (s *doubtSet) find(doubt *facts.Doubt) int {
	for i := range s.size() {
		if held := s.at(i); held == doubt || held.Span.Start == doubt.Span.Start && *held == *doubt {
			return i
		}
	}
	return -1
}

func (s *doubtSet) add(more []facts.Doubt) {
	// agreeing counts the first of them that stand at the same places in the set.
	agreeing := 0
	for i := 0; i < len(more) && !s.isFull(); i++ {
		at := s.find(&more[i])
		if at < 0 {
			at, s.added[s.count] = s.size(), &more[i]
			s.count++
		}
		if at == i && agreeing == i {
			agreeing++
		}
	}
	if s.count > 0 && agreeing == s.size() {
		s.list, s.count = more[:agreeing:agreeing], 0
	}
}

func (s *doubtSet) all() []facts.Doubt {
	if s.count == 0 {
		return s.list
	}
	all := append(make([]facts.Doubt, 0, s.size()), s.list...)
	for _, doubt := range s.added[:s.count] {
		all = append(all, *doubt)
	}
	return all
}

// merge returns some doubts followed by those of the others that are new. It changes neither list.
func merge(doubts, more []facts.Doubt) []facts.Doubt {
	set := doubtSet{list: doubts}
	set.add(more)
	return set.all()
}

// tested returns the doubts of a condition, whose variables choose between values and are no part of any.
func tested(doubts []facts.Doubt) []facts.Doubt {
	if !slices.ContainsFunc(doubts, func(doubt facts.Doubt) bool { return doubt.Variable != "" }) {
		return doubts
	}
	doubts = slices.Clone(doubts)
	for i := range doubts {
		doubts[i].Tested = doubts[i].Variable != ""
	}
	return doubts
}
