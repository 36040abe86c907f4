package parallel

import (
	"slices"
	"testing"
)

func TestResultsKeepTheirOrder(t *testing.T) {
	got, err := Map(t.Context(), []int{1, 2, 3, 4, 5}, func(n int) int { return n * n })
	if err != nil || !slices.Equal(got, []int{1, 4, 9, 16, 25}) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestAPanicOnAnyCoreReachesTheCaller(t *testing.T) {
	defer func() {
		if got := recover(); got != "broken" {
			t.Errorf("recovered %v", got)
		}
	}()
	_, _ = Map(t.Context(), make([]int, 100), func(int) int { panic("broken") })
}
